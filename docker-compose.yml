# A server to try Sluice on: --db postgres://sluice:sluice@127.0.0.1/sluice
services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: sluice
    ports:
      - "127.0.0.1:5432:5432"
    volumes:
      - ./sql/trips.sql:/docker-entrypoint-initdb.d/trips.sql:ro
    healthcheck:
      # Over TCP, which the image opens only after the schema is in place.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=sluice"]
      interval: 1s
      retries: 60
