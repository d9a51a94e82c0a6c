<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>sluice-spark</artifactId>
  <name>Sluice for Spark</name>
  <description>Writes Spark DataFrames to PostgreSQL, each row exactly once.</description>

  <properties>
    <unpublished>false</unpublished>
    <spark.version>4.3.0</spark.version>
    <shaded.jar>${project.build.directory}/sluice-spark.jar</shaded.jar>
    <spark.classpath.file>${project.build.directory}/spark-classpath</spark.classpath.file>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice</artifactId>
      <exclusions>
        <!-- Only reading files needs it. -->
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-compress</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>

    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>

    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${shaded.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>org.jspecify:*</exclude>
                  <exclude>org.checkerframework:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/services/java.sql.Driver</exclude>
                    <exclude>META-INF/services/tools.jackson.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
              </transformers>
              <relocations>
                <relocation>
                  <pattern>ch.randelshofer</pattern>
                  <shadedPattern>dev.sluice.shaded.randelshofer</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>tools.jackson</pattern>
                  <shadedPattern>dev.sluice.shaded.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.leangen</pattern>
                  <shadedPattern>dev.sluice.shaded.leangen</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.jdbi</pattern>
                  <shadedPattern>dev.sluice.shaded.jdbi</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.postgresql</pattern>
                  <shadedPattern>dev.sluice.shaded.postgresql</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <!-- Stands in for a Spark installation, in the tests' executors and in the benchmark. -->
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>compile</includeScope>
              <excludeGroupIds>dev.sluice</excludeGroupIds>
              <outputFile>${spark.classpath.file}</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The tests run the shaded jar, so they wait for it. -->
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
        <configuration>
          <classesDirectory>${shaded.jar}</classesDirectory>
          <classpathDependencyExcludes>dev.sluice:sluice</classpathDependencyExcludes>
          <forkCount>1</forkCount>
          <argLine>${test.jvm.options} -Xmx1g "@${project.basedir}/src/test/jvm.options"</argLine>
          <environmentVariables>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>localhost</SPARK_LOCAL_HOSTNAME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
          </environmentVariables>
          <systemPropertyVariables>
            <shaded.jar>${shaded.jar}</shaded.jar>
            <classpath.file>${spark.classpath.file}</classpath.file>
            <test.classes>${project.build.testOutputDirectory}</test.classes>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
