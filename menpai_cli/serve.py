"""menpai serve"""

import logging
import os
import socket
import sys
import warnings
from contextlib import suppress

import typer

from menpai import InputError
from menpai_cli.options import DEFAULT_HOST, DEFAULT_PORT, Database, Host, Port, authority
from menpai_cli.output import complain, fail, require


def serve(host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT, db: Database = None) -> None:
    """Run the bot, the sidebar, the API and the demo page."""
    require("bot", "rasa", "prometheus_client")
    from menpai.call.step import warm_up
    from menpai_components.logs import withhold_others
    from menpai_components.settings import is_loopback, read_settings
    from menpai_db.database import URL_SETTING, StorageError, default_url, open_database

    # Rasa takes a while to import, so a wrong setting, port or database is found first.
    try:
        if not (read_settings().secret or is_loopback(host)):
            fail(
                f"other machines could reach {host!r}, so set MENPAI_SECRET first; "
                "`openssl rand -hex 32` makes one, and `menpai token` signs tokens with it"
            )
        listener = _bind(host, port)
        os.environ[URL_SETTING] = url = db or default_url()
        open_database(url).dispose()
        warm_up()
    except (InputError, StorageError) as error:
        fail(str(error))
    complain("loading the bot; the first start takes about a minute")
    _allow_many_sockets()
    os.environ |= {"RASA_TELEMETRY_ENABLED": "false", "TF_CPP_MIN_LOG_LEVEL": "3"}
    log = logging.StreamHandler()
    log.addFilter(withhold_others)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[log])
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


def _allow_many_sockets() -> None:
    """A shell's usual 1,024 open files would run out before the server's own limit."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no ceiling, and then refuses to be taken at its word.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
