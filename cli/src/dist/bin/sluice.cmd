@echo off
rem Runs Sluice. Honours JAVA_HOME and JAVA_OPTS.
rem Delayed expansion copies the line without parsing it again, but would eat a ! in the arguments.
setlocal EnableDelayedExpansion
set "SLUICE_CMD_LINE=!CMDCMDLINE!"
setlocal DisableDelayedExpansion
set "SLUICE_LIB=%~dp0..\lib"
set "SLUICE_JAVA=java"
if defined JAVA_HOME set "SLUICE_JAVA=%JAVA_HOME%\bin\java"

rem The JVM refuses two collectors.
set "SLUICE_GC="
set JAVA_OPTS 2>nul | findstr "+UseG1GC +UseParallelGC +UseZGC +UseShenandoahGC +UseEpsilonGC" >nul && set "SLUICE_GC=-XX:-UseSerialGC"

"%SLUICE_JAVA%" "@%SLUICE_LIB%\jvm.options" %SLUICE_GC% %JAVA_OPTS% -cp "%SLUICE_LIB%\sluice-cli.jar" dev.sluice.cli.WindowsLauncher %* --sluice-cmd-end
rem cmd.exe has cut an argument in two, and would go on to run the second half as a command.
if %ERRORLEVEL% equ 99 exit 2
exit /b %ERRORLEVEL%
