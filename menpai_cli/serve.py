"""menpai serve"""

import logging
import os
import socket
import warnings

import typer

from menpai_cli.options import DEFAULT_HOST, DEFAULT_PORT, Database, Host, Port, authority
from menpai_cli.output import complain, fail, require


def serve(host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT, db: Database = None) -> None:
    """Run the bot and its demo page."""
    require("bot", "rasa")
    from menpai_db.database import URL_SETTING, StorageError, default_url, open_database

    # Rasa takes a while to import, so a wrong port or database is found first.
    listener = _bind(host, port)
    try:
        os.environ[URL_SETTING] = url = db or default_url()
        open_database(url).dispose()
    except StorageError as error:
        fail(str(error))
    complain("loading the bot; the first start takes about a minute")
    os.environ |= {"RASA_TELEMETRY_ENABLED": "false", "TF_CPP_MIN_LOG_LEVEL": "3"}
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # Rasa's imports warn of their own age, and reset any filter.
    warnings.showwarning = lambda *_, **__: None
    from rasa_bot import server

    address = f"http://{authority(host, listener.getsockname()[1])}/"
    server.serve(listener, lambda: typer.echo(f"menpai is ready at {address}"))


def _bind(host: str, port: int) -> socket.socket:
    """Not listening yet, so that an early client is refused and does not hang."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        fail(f"can't listen on {authority(host, port)}: {error.strerror}")
    return listener
