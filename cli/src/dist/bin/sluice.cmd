@echo off
rem Runs Sluice. Honours JAVA_HOME and JAVA_OPTS.
setlocal
set "SLUICE_LIB=%~dp0..\lib"
set "SLUICE_JAVA=java"
if defined JAVA_HOME set "SLUICE_JAVA=%JAVA_HOME%\bin\java"

rem The JVM refuses two collectors.
set "SLUICE_GC="
set JAVA_OPTS 2>nul | findstr "+UseG1GC +UseParallelGC +UseZGC +UseShenandoahGC +UseEpsilonGC" >nul && set "SLUICE_GC=-XX:-UseSerialGC"

"%SLUICE_JAVA%" "@%SLUICE_LIB%\jvm.options" %SLUICE_GC% %JAVA_OPTS% -jar "%SLUICE_LIB%\sluice-cli.jar" %*
exit /b %ERRORLEVEL%
