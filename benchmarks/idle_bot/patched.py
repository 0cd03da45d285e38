"""The idle bot, served with all that `menpai serve` does to spare Rasa's own work."""

import argparse
import gc
import logging
from pathlib import Path

from idle import IdleChannel
from rasa.core.channels.channel import register
from rasa.utils.log_utils import configure_structlog
from sanic import Sanic

from rasa_bot.agent import load_agent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    port = parser.parse_args().port
    configure_structlog(logging.WARNING)
    app = Sanic("idle", configure_logging=False)
    register([IdleChannel()], app, "/webhooks/")
    app.ctx.agent = load_agent(Path("models"))
    gc.collect()
    gc.freeze()
    app.run("127.0.0.1", port, access_log=False, motd=False)


if __name__ == "__main__":
    main()
