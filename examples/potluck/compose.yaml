x-python: &python
  build: ./api
  env_file: .env

services:
  web:
    build: ./web
    ports: ["${WEB_PORT:-3000}:3000"]
    environment:
      API_URL: http://api:8000
    depends_on:
      api: { condition: service_healthy }

  api:
    <<: *python
    expose: [8000]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8000/api/health')"]
    depends_on:
      migrate: { condition: service_completed_successfully }
      job_queue: { condition: service_started }

  mailer:
    <<: *python
    command: python mailer.py
    restart: unless-stopped
    depends_on: [job_queue, mail]

  migrate:
    <<: *python
    command: python migrate.py
    depends_on:
      db: { condition: service_healthy }

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: potluck
      POSTGRES_PASSWORD: ${DB_PASSWORD:?copy .env.example to .env}
    healthcheck:
      test: pg_isready -U potluck
    volumes: [rows:/var/lib/postgresql/data]

  job_queue:
    image: redis:7

  mail:
    image: axllent/mailpit
    ports: ["8025:8025"]

volumes:
  rows:
