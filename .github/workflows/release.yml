name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  library:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Check that the tag is the project's version
        run: test "$GITHUB_REF_NAME" = "v$(./mvnw -B -q -N help:evaluate -Dexpression=project.version -DforceStdout)"
      - name: Test, and build the library and the archives that need Java
        run: |
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          ./mvnw -B -Prelease "-Drepository.url=$url" "-Drepository.scm=scm:git:$url.git" deploy
          mkdir dist
          cp cli/target/sluice-*.tar.gz cli/target/sluice-*.zip dist
          cp spark/target/sluice-spark.jar "dist/sluice-spark-${GITHUB_REF_NAME#v}-all.jar"
          cd target/repository
          zip -qr "../../dist/sluice-${GITHUB_REF_NAME#v}-maven.zip" . -x '*maven-metadata*'
      - uses: actions/upload-artifact@v4
        with:
          name: library
          path: dist

  runtime:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: ./mvnw -B -Pruntime -Dquick -pl cli -am package
      - uses: actions/upload-artifact@v4
        with:
          name: runtime-${{ matrix.runner }}
          path: cli/target/sluice-*.tar.gz

  publish:
    needs: [library, runtime]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sluice-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes sluice-* SHA256SUMS
