# Rasa 3.6 runs on Python 3.10 at most.
FROM python:3.10-slim AS build

RUN pip install --no-cache-dir uv && python -m venv --without-pip /opt/menpai
WORKDIR /src
ENV VIRTUAL_ENV=/opt/menpai UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
# The libraries come first, so that a change to the source does not install them again.
COPY pyproject.toml constraints.txt ./
RUN uv pip install --constraint constraints.txt --requirement pyproject.toml --extra bot
COPY . .
RUN uv pip install --no-deps .

FROM python:3.10-slim

RUN useradd --uid 10001 --create-home menpai && install -d -o menpai /data
COPY --from=build /opt/menpai /opt/menpai
ENV PATH=/opt/menpai/bin:$PATH MENPAI_DB=sqlite:////data/menpai.db RASA_TELEMETRY_ENABLED=false
USER 10001
WORKDIR /data
# Built now, so that a container does not build the bot's rules at each start.
RUN python -c "from rasa_bot.model import model_path; model_path()"

VOLUME /data
EXPOSE 5005
# Not urllib, which would send the request to a proxy if the container has one.
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s CMD ["python", "-c", \
    "import http.client as h, sys; c = h.HTTPConnection('127.0.0.1', 5005); c.request('GET', '/webhooks/address/ready'); sys.exit(c.getresponse().status != 200)"]
CMD ["menpai", "serve", "--host", "0.0.0.0"]
