# Settings go in a file named .env beside this one. docs/install.md lists them.
name: chase-the-ace

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    # The database is reachable only from these containers.
    DATABASE_URL: postgres://chase@postgres/chase
    # Apart from the URL, in which a / or a # would have a meaning.
    PGPASSWORD: ${POSTGRES_PASSWORD:-chase}
    CELERY_BROKER_URL: redis://redis:6379/0
    # Empty leaves it to the operator's page.
    CHASE_PUBLIC_URL: ${CHASE_PUBLIC_URL:-}
    CHASE_BACKUP_COPY: ${CHASE_BACKUP_COPY:+/backup-copy}
  volumes:
    # The generated secret key, and the backups.
    - data:/data
    # CHASE_BACKUP_COPY names a folder of the host's.
    - ${CHASE_BACKUP_COPY:-unused}:/backup-copy
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-sweeping: &sweeping
  # It holds only while beat sends sweeps and a worker runs them.
  test: ["CMD", "chase-the-ace", "status", "worker"]
  interval: 60s
  timeout: 30s
  start_period: 30s

services:
  migrate:
    <<: *app
    command: ["migrate"]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *app
    command: ["serve", "web", "--host", "0.0.0.0"]
    ports:
      - ${CHASE_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *app
    command: ["serve", "worker"]
    healthcheck: *sweeping

  beat:
    <<: *app
    command: ["serve", "beat"]
    healthcheck: *sweeping

  postgres:
    image: postgres:17
    restart: unless-stopped
    command:
      # Three web processes and a worker can take a hundred, which is all of the default.
      - --max_connections=200
      # A failed statement and its details may hold a buyer's name.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: chase
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-chase}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "chase"]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # The broker holds nothing that matters, so it keeps nothing.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  data:
  postgres:
  unused:
