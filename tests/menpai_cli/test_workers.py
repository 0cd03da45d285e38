"""Other processes and a Dask cluster give what one process gives."""

import multiprocessing
import os
import signal
import socket
import subprocess

import pytest

from menpai_cli import workers
from tests.menpai_cli.commands import json_lines, objects, run, save
from tests.running import MENPAI, eventually, rows

ADDRESSES = [f"杭州市余杭区文一西路{number}号" for number in range(1, 301)]


def calls(count):
    """Each id serves two different calls, which are under way at the same time."""
    said = ({"call_id": n // 2, "turns": [{"text": ADDRESSES[n % 300]}]} for n in range(count))
    return json_lines(*said)


@pytest.fixture(scope="module", params=["processes", "dask"])
def options(request):
    if request.param == "processes":
        yield ["--workers", 2]
        return
    distributed = pytest.importorskip("distributed", reason="the extra dask is not installed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield ["--scheduler", cluster.scheduler_address]


def test_replay(tmp_path, options):
    path = save(tmp_path / "in.jsonl", calls(20) + "broken\n" + calls(24))
    alone, shared = (
        run("replay", path, "--json", "--db", f"sqlite:///{tmp_path}/{len(more)}.db", *more)
        for more in ([], options)
    )
    assert len(objects(shared)) == 44 and "line 21: " in shared.stderr
    assert (shared.exit_code, shared.stdout) == (1, alone.stdout)
    assert rows(f"sqlite:///{tmp_path}/2.db", "SELECT count(*) FROM calls") == [(24,)]


def test_parse(tmp_path, options):
    path = save(tmp_path / "in.txt", "\n".join(["路" * 201, *ADDRESSES]))
    shared = run("parse", "--file", path, "--json", *options)
    assert len(objects(shared)) == 301
    assert shared.stdout == run("parse", "--file", path, "--json").stdout


def test_reading_keeps_only_a_little_ahead():
    numbers = iter(range(1000))
    pool = workers.Workers(lambda work, tasks: lambda: work(tasks), ahead=lambda: 3)
    assert next(pool.map(list, ((number, number) for number in numbers), 10)) == (0, 0)
    assert next(numbers) == 40


def stop_if_a_worker(numbers):
    if multiprocessing.parent_process():
        os.kill(os.getpid(), signal.SIGSTOP)
    return numbers


def test_a_stalled_workers_batches_are_done_here(monkeypatch, capsys):
    monkeypatch.setattr(workers, "STALL_SECONDS", 5)
    before = set(multiprocessing.active_children())
    pairs = [(number, number) for number in range(3)]
    with workers.working(2, None) as pool:
        assert list(pool.map(stop_if_a_worker, pairs, 1)) == pairs
    assert "a worker has stalled" in capsys.readouterr().err
    eventually(lambda: set(multiprocessing.active_children()) <= before)


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    pytest.importorskip("distributed", reason="the extra dask is not installed")
    monkeypatch.setattr(workers, "_CONNECTING_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = run("parse", "--file", "-", "--scheduler", address, stdin="杭州")
    assert done.exit_code == 1 and f"no Dask scheduler answers at {address}" in done.stderr


def test_a_killed_run_leaves_no_worker_and_resumes(tmp_path, db_url):
    path = save(tmp_path / "in.jsonl", calls(200))
    command = [MENPAI, "replay", path, "--workers", "2", "--json"]
    # Its output is more than a pipe holds, so it can't finish before it is killed.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.readline().decode()
        process.kill()
        # The workers hold this pipe too, so it ends only when they have.
        process.communicate(timeout=120)
    assert 0 < rows(db_url, "SELECT count(*) FROM calls")[0][0] < 200
    assert run("replay", path, "--json").stdout.startswith(printed)
    assert rows(db_url, "SELECT count(*), max(version) FROM calls") == [(200, 1)]
