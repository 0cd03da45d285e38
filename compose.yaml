# menpai with PostgreSQL and Redis. See docs/install.md.
services:
  menpai:
    build: .
    environment:
      MENPAI_SECRET: "${MENPAI_SECRET:?make one with openssl rand -hex 32}"
      MENPAI_ORIGINS: "${MENPAI_ORIGINS:-}"
      MENPAI_WEBHOOK: "${MENPAI_WEBHOOK:-}"
      MENPAI_WEBHOOK_SECRET: "${MENPAI_WEBHOOK_SECRET:-}"
      MENPAI_SILENCE_SECONDS: "${MENPAI_SILENCE_SECONDS:-}"
      MENPAI_DB: postgresql://menpai@postgres/menpai
      # Not in the URL, where some characters would need escaping.
      PGPASSWORD: "${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}"
      MENPAI_REDIS: redis://redis:6379/0
    # Other machines come through a proxy that adds TLS.
    ports: ["127.0.0.1:5005:5005"]
    # The turns in hand may take 20 seconds to finish, and the webhook 5 more.
    stop_grace_period: 35s
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: menpai
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}"
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first sets up the database listens only on a Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, menpai]
      interval: 5s
      retries: 24
    restart: unless-stopped

  redis:
    image: redis:7
    # It only passes news along, and has nothing to save.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  postgres:
