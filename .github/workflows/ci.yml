name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    # The runner has Docker, so the shared test server is Testcontainers' postgres:18.
    runs-on: ubuntu-latest
    timeout-minutes: 45
    services:
      oldest:
        image: postgres:15
        env:
          POSTGRES_PASSWORD: postgres
        ports: ["5415:5432"]
        options: --health-cmd "pg_isready -h 127.0.0.1" --health-interval 2s --health-retries 30
    env:
      SLUICE_TEST_OLDEST_DB: postgres://postgres:postgres@127.0.0.1:5415/postgres
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      # .ci/run installs MinIO with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # A service container takes no command, and wal_level needs a restart.
      - run: |
          psql "$SLUICE_TEST_OLDEST_DB" -c 'ALTER SYSTEM SET wal_level = logical'
          docker restart ${{ job.services.oldest.id }}
      - run: .ci/run -Pdocker
