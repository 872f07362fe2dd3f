<?xml version="1.0" encoding="UTF-8"?>
<!-- Build with scripts/build_jar.py, which stamps the jar and puts it into the Python package. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>wekacs</groupId>
  <artifactId>wekacs</artifactId>
  <!-- The jar is never published by itself: its version is the Python package's. -->
  <version>0</version>
  <description>Bulk transfer into Weka, the fast trees and the Weka package</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2020-01-01T00:00:00Z</project.build.outputTimestamp>
    <weka.version>3.8.6</weka.version>
    <sources.hash>unknown</sources.hash>
  </properties>

  <dependencies>
    <!-- What links against the stable line also links against 3.9. -->
    <dependency>
      <groupId>nz.ac.waikato.cms.weka</groupId>
      <artifactId>weka-stable</artifactId>
      <version>${weka.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>nz.ac.waikato.cms.weka</groupId>
      <artifactId>weka-stable</artifactId>
      <version>${weka.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>wekacs</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.4.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <failOnWarning>true</failOnWarning>
          <compilerArgs>
            <arg>-Xlint:all</arg>
            <!-- From JDK 21 on, release 8 itself draws a warning. -->
            <arg>-Xlint:-options</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <argLine>-XX:TieredStopAtLevel=1 --add-opens=java.base/java.lang=ALL-UNNAMED -Djava.awt.headless=true</argLine>
          <environmentVariables>
            <WEKA_HOME>${project.build.directory}</WEKA_HOME>
          </environmentVariables>
          <systemPropertyVariables>
            <weka.packageManager.offline>true</weka.packageManager.offline>
            <!-- Spares Weka a scan of the class path each time it makes a classifier by name. -->
            <weka.test.maventest>true</weka.test.maventest>
            <!-- Weka's testRegression writes snapshots here. None is kept, since Math.exp may
                 differ in the last bit between processors; tests/package checks the numbers. -->
            <weka.test.Regression.root>${project.build.directory}</weka.test.Regression.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifest>
              <addDefaultEntries>false</addDefaultEntries>
            </manifest>
            <manifestEntries>
              <Sources-Hash>${sources.hash}</Sources-Hash>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <!-- google-java-format. `mvn fmt:format` repairs what the check finds. -->
        <groupId>com.spotify.fmt</groupId>
        <artifactId>fmt-maven-plugin</artifactId>
        <version>2.29</version>
        <executions>
          <execution>
            <phase>validate</phase>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <!-- For the Python tests: mvn dependency:copy@wekas -DoutputDirectory=FOLDER -->
          <execution>
            <id>wekas</id>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-stable</artifactId>
                  <version>3.6.14</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-stable</artifactId>
                  <version>3.8.6</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-stable</artifactId>
                  <version>3.8.2</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>SMOTE</artifactId>
                  <version>1.0.3</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-dev</artifactId>
                  <version>3.7.10</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-dev</artifactId>
                  <version>3.7.11</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-dev</artifactId>
                  <version>3.7.13</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>weka-stable</artifactId>
                  <version>3.8.7</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.pentaho.pentaho-commons</groupId>
                  <artifactId>pentaho-package-manager</artifactId>
                  <version>1.0.11</version>
                </artifactItem>
                <artifactItem>
                  <groupId>nz.ac.waikato.cms.weka</groupId>
                  <artifactId>metaCost</artifactId>
                  <version>1.0.3</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
