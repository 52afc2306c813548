# A server, a worker, PostgreSQL and Redis on one host. See docs/deployment.md.

x-predprey: &predprey
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://predprey:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/predprey
    REDIS_URL: redis://redis/0
    PREDPREY_URL: ${PREDPREY_URL:-http://127.0.0.1:8000}
    # A variable reaches a container only if it is named here. These pass on from .env, if they are set there.
    PREDPREY_SECRET_KEY:
    PREDPREY_SLICE_SECONDS:
    PREDPREY_LEASE_SECONDS:
    FORWARDED_ALLOW_IPS:
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  server:
    <<: *predprey
    command: [serve, --host, 0.0.0.0, --no-browser, --threads, "0"]
    ports: ["${PREDPREY_BIND:-127.0.0.1}:8000:8000"]
    volumes: [data:/data]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s

  worker:
    <<: *predprey
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: predprey
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, predprey]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]  # it holds nothing that needs keeping

volumes:
  data:
  postgres:
