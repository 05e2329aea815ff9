# Needs a file .env beside this one: see docs/deployment.md.
name: swatchfinder

x-app: &app
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DATABASE_URL: postgresql://swatchfinder:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres/swatchfinder
    REDIS_URL: redis://redis/0
    SWATCHFINDER_SECRET_KEY: ${SWATCHFINDER_SECRET_KEY:?set it in docker/.env}
    SWATCHFINDER_HOSTS: ${SWATCHFINDER_HOSTS:?set it in docker/.env}
    SWATCHFINDER_HTTPS: "true"
    SWATCHFINDER_FILES: /files
    SWATCHFINDER_BACKUPS: /backups
  volumes:
    - files:/files
    - models:/models
    - backups:/backups
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD-SHELL, 'find "$$SWATCHFINDER_DATA/alive" -mmin -2 | grep -q .']
    start_period: 5m

services:
  web:
    <<: *app
    command: [swatchfinder, web, --host, 0.0.0.0, --port, "8000"]
    deploy: {replicas: 2}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 5m

  worker:
    <<: *app
    command: [swatchfinder, worker]
    deploy: {replicas: 2}

  scheduler:
    <<: *app
    command: [swatchfinder, scheduler]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: swatchfinder
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, swatchfinder]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # The database knows what is pending, so Redis keeps nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      SWATCHFINDER_HOSTS: ${SWATCHFINDER_HOSTS:?set it in docker/.env}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]

volumes:
  backups:
  certificates:
  database:
  files:
  models:
