FROM eclipse-temurin:25-jdk AS build
WORKDIR /src
COPY . .
RUN ./mvnw -B -q -Dquick -pl cli -am package

FROM eclipse-temurin:25-jre
COPY --from=build /src/cli/target/sluice /opt/sluice
# The embedded server needs an account other than root inside a container.
RUN useradd --create-home sluice && install -d -o sluice /data
USER sluice
WORKDIR /data
ENTRYPOINT ["/opt/sluice/bin/sluice"]
