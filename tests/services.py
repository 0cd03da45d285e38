"""A private PostgreSQL, MySQL and Redis, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import closing, suppress
from pathlib import Path

import psycopg2
import pymysql
import pytest

from tests.running import eventually, free_port

_FOLDERS = [
    *(Path(__file__).parents[1] / ".tools" / name / "bin" for name in ("services", "mysql")),
    *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
    Path("/usr/sbin"),
]


def program(name, *other_names):
    path = os.pathsep.join([*map(str, _FOLDERS), os.environ["PATH"]])
    found = next(filter(None, (shutil.which(n, path=path) for n in (name, *other_names))), None)
    if not found:
        # CI must not pass by skipping.
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{name} is not installed, and `make test` needs root or conda to install it")
    return found


class Postgres:
    def __init__(self):
        self._initdb, self._pg_ctl = program("initdb"), program("pg_ctl")
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="menpai-postgres-"))
        # It refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(self._initdb, "-U", "menpai", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -F"
        self._run(self._pg_ctl, "start", "--wait", "--log", "log", "-o", options)

    def stop(self):
        self._run(self._pg_ctl, "stop", "--wait", "--mode", "immediate")

    def remove(self):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        """A schema of its own, which is far quicker to make and to remove than a database."""
        url, name = f"postgresql://menpai@127.0.0.1:{self.port}/postgres", f"s{uuid.uuid4().hex}"
        with closing(psycopg2.connect(url)) as connection:
            connection.cursor().execute(f"CREATE SCHEMA {name}")
            connection.commit()
        return f"{url}?options=-csearch_path%3D{name}"

    def _run(self, *command):
        environment = os.environ | {"PGDATA": str(self._folder / "data")}
        subprocess.run(
            command,
            cwd=self._folder,
            env=environment,
            user=self._user,
            check=True,
            stdout=subprocess.DEVNULL,
        )


class Mysql:
    """MySQL or MariaDB, whichever is installed, with the worst defaults that a user's may have."""

    def __init__(self):
        self._program = program("mysqld", "mariadbd")
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="menpai-mysql-"))
        self._options = ["--no-defaults", f"--datadir={self._folder / 'data'}"]
        self._options += ["--user=root"] if os.geteuid() == 0 else []
        version = subprocess.run([self._program, "--version"], capture_output=True).stdout
        if b"MariaDB" in version:
            # With no accounts to check, it starts in an empty folder.
            (self._folder / "data").mkdir()
            self._options.append("--skip-grant-tables")
        else:
            make = [self._program, *self._options, "--initialize-insecure"]
            subprocess.run(make, check=True, capture_output=True)
        self.process = None

    def start(self):
        options = ["--bind-address=127.0.0.1", f"--port={self.port}", "--loose-mysqlx=OFF"]
        options += [f"--socket={self._folder / 'socket'}", "--skip-log-bin"]
        options += ["--innodb-flush-log-at-trx-commit=0", "--innodb-flush-method=nosync"]
        options += ["--innodb-doublewrite=0", "--performance-schema=OFF"]
        options += ["--sql-mode=", "--character-set-server=latin1", "--default-time-zone=+08:00"]
        with (self._folder / "log").open("a") as log:
            self.process = subprocess.Popen([self._program, *self._options, *options], stderr=log)
        eventually(self._answers)

    def remove(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        shutil.rmtree(self._folder)

    def new_database(self, options=""):
        name = f"d{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return f"mysql+pymysql://root@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        with pymysql.connect(host="127.0.0.1", port=self.port, user="root") as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall()

    def _answers(self):
        assert self.process.poll() is None, (self._folder / "log").read_text()
        with suppress(pymysql.OperationalError):
            return self.execute("SELECT 1")


class Redis:
    def __init__(self, folder):
        self._program, self._folder = program("redis-server"), folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)
        eventually(self._listens)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
