"""menpai serve"""

import logging
import os
import socket
import sys
import threading
import warnings
from contextlib import suppress
from typing import Annotated

import typer

from menpai import InputError
from menpai_cli.options import DEFAULT_HOST, DEFAULT_PORT, Database, Host, Port, authority
from menpai_cli.output import complain, fail, require

# More would never be used: a server has that many turns in hand at most.
_MOST_WORKERS = 8
_LONGEST_EXIT_SECONDS = 3

WorkerCount = Annotated[
    int,
    typer.Option(
        min=0, max=_MOST_WORKERS, help="Processes that run the engine. With 0, the server does."
    ),
]


def serve(
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    db: Database = None,
    workers: WorkerCount = 2,
) -> None:
    """Run the bot, the sidebar, the review page, the API and the demo page."""
    require("bot", "rasa", "prometheus_client", "standardwebhooks")
    from menpai.call.step import warm_up
    from menpai_components import background
    from menpai_components.logs import withhold_others
    from menpai_components.settings import is_loopback, read_settings
    from menpai_db.database import URL_SETTING, StorageError, default_url, open_database
    from rasa_bot.engines import Engines

    # Rasa takes a while to import, so a wrong setting, port or database is found first.
    try:
        if not (read_settings().secret or is_loopback(host)):
            fail(
                f"other machines could reach {host!r}, so set MENPAI_SECRET first; "
                "`openssl rand -hex 32` makes one, and `menpai token` signs tokens with it"
            )
        background.check_settings()
        listener = _bind(host, port)
        os.environ[URL_SETTING] = url = db or default_url()
        open_database(url).dispose()
        warm_up()
    except (InputError, StorageError) as error:
        fail(str(error))
    complain("loading the bot; this may take half a minute")
    _allow_many_sockets()
    os.environ |= {"RASA_TELEMETRY_ENABLED": "false", "TF_CPP_MIN_LOG_LEVEL": "3"}
    log = logging.StreamHandler()
    log.addFilter(withhold_others)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[log])
    # Rasa's imports warn of their own age, and reset any filter.
    warnings.showwarning = lambda *_, **__: None
    address = f"http://{authority(host, listener.getsockname()[1])}/"
    # The workers load their models while Rasa is imported.
    with Engines(workers) as engines:
        from rasa_bot import server

        server.serve(listener, engines, lambda: typer.echo(f"menpai is ready at {address}"))
    _bound_the_exit()


def _bound_the_exit() -> None:
    """Python waits for every thread, and one may be held by a database that has frozen."""
    timer = threading.Timer(_LONGEST_EXIT_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()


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
