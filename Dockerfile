FROM python:3.10-slim

WORKDIR /src
COPY . .
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --constraint constraints.txt ".[bot]" \
    && useradd --create-home menpai \
    && install -d -o menpai /data

USER menpai
WORKDIR /data
ENV MENPAI_DB=sqlite:////data/menpai.db RASA_TELEMETRY_ENABLED=false
# Built now, so that a container does not build the bot's rules at each start.
RUN python -c "from rasa_bot.model import model_path; model_path()"

VOLUME /data
EXPOSE 5005
CMD ["menpai", "serve", "--host", "0.0.0.0"]
