"""The wheel: what it holds and declares, and that it runs outside the checkout.

Each install goes into a new environment, from the package registry.
"""

import ast
import json
import os
import re
import socket
import subprocess
import sys
from email import message_from_bytes
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.running import ADDRESS, CALL, Server, eventually, free_port, turn

ROOT = Path(__file__).parents[1]
PACKAGES = {
    path.parent.name: path.parent
    for pattern in ("*/__init__.py", "db/*/__init__.py", "components/*/__init__.py")
    for path in ROOT.glob(pattern)
    if path.parent.name not in ("tests", "benchmarks", "scripts", "examples")
}
# Where an extra's libraries may be imported. Anything else needs the core's alone.
EXTRA_OF = {
    "menpai_components/": "bot",
    "rasa_bot/": "bot",
    "address_models/": "train",
    "menpai_cli/workers.py": "dask",
}
# Rasa hands its own Sanic objects to a channel, so the version is Rasa's to choose.
WITH_RASA = {"sanic"}
UV = str(ROOT / ".tools/bin/uv") if (ROOT / ".tools/bin/uv").exists() else "uv"
INSTALLING = ROOT / "docs/install.md"
# Between them they use every library of the core's, and they take about a minute.
ON_THE_LOWEST = [
    *(f"menpai_cli/test_{name}" for name in ("main", "parse_file", "replay", "export")),
    *(f"menpai_cli/test_transcript_{name}" for name in ("formats", "tables")),
    "menpai/test_numbers",
    "menpai/test_places_file",
    "components/test_tokens",
    "db/test_releases",
]
IMPORT_THE_CORE = """
import importlib, pkgutil
for name in ("menpai", "menpai_db", "menpai_cli"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
        if ".migrations" not in module.name:
            importlib.import_module(module.name)
"""


def run(*command, folder, status=0, stdin=""):
    env = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "MENPAI_", "ORT_"))
    }
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=env,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=1800,
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr
    return done


def install(folder, python, *arguments):
    """The new environment's `menpai`."""
    run(UV, "venv", "--python", python, "env", folder=folder)
    run(UV, "pip", "install", "--python", "env/bin/python", *arguments, folder=folder)
    return folder / "env/bin/menpai"


def newest_python():
    found = {sys.version_info[:2]: sys.executable}
    listed = run(UV, "python", "list", "--only-installed", "--output-format=json", folder=ROOT)
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    paths = [each["path"] for each in json.loads(listed.stdout)]
    for path in [*paths, *pyenv.glob("versions/3.*[0-9]/bin/python")]:
        version = run(path, "-c", "import sys; print(*sys.version_info[:2])", folder=ROOT).stdout
        found.setdefault(tuple(map(int, version.split())), path)
    if max(found) == sys.version_info[:2]:
        pytest.skip("no Python newer than the tests' own is installed")
    return found[max(found)]


def imported_libraries(source):
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and not node.level:
            names = [node.module]
        yield from {n.partition(".")[0] for n in names} - {*sys.stdlib_module_names, *PACKAGES}


def declared(archive, extra):
    (metadata,) = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
    needs = map(Requirement, message_from_bytes(archive.read(metadata)).get_all("Requires-Dist"))
    names = {n.name for n in needs if not n.marker or n.marker.evaluate({"extra": extra})}
    return set(map(canonicalize_name, names | (WITH_RASA if extra == "bot" else set())))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--wheel", "--out-dir", folder, folder=ROOT)
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_holds_every_file_of_every_package_and_no_other(wheel):
    on_disk = {
        path.relative_to(package.parent).as_posix()
        for package in PACKAGES.values()
        for path in package.rglob("*")
        if path.is_file() and not {"__pycache__", ".rasa", ".ruff_cache"} & set(path.parts)
    }
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == on_disk
    assert {".onnx", ".tsv", ".yaml", ".yml", ".html", ".js"} <= {Path(n).suffix for n in held}


def test_every_library_that_is_imported_is_declared(wheel):
    distributions = packages_distributions()
    undeclared = set()
    with ZipFile(wheel) as archive:
        for name in (name for name in archive.namelist() if name.endswith(".py")):
            extra = next((e for start, e in EXTRA_OF.items() if name.startswith(start)), "")
            allowed = declared(archive, extra)
            for library in imported_libraries(archive.read(name)):
                if not allowed & set(map(canonicalize_name, distributions.get(library, [library]))):
                    undeclared.add((name, library))
    assert not undeclared


@pytest.mark.parametrize("python", ["oldest", "newest"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_core_runs_with_no_extra(wheel, tmp_path, monkeypatch, source, python):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    interpreter = sys.executable if python == "oldest" else newest_python()
    menpai = install(
        tmp_path, interpreter, wheel if source == "wheel" else f"menpai @ git+{ROOT.as_uri()}"
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    run(menpai.with_name("python"), "-c", IMPORT_THE_CORE, folder=tmp_path)

    parsed = run(menpai, "parse", ADDRESS, "--json", folder=tmp_path)
    assert json.loads(parsed.stdout)["formatted"] == ADDRESS
    call = {"call_id": "c1", "turns": [{"speaker": "caller", "text": text} for text in CALL]}
    (tmp_path / "calls.jsonl").write_text(json.dumps(call))
    replay = (menpai, "replay", "calls.jsonl", "--db", "sqlite:///calls.db")
    assert json.loads(run(*replay, "--json", folder=tmp_path).stdout)["formatted"] == ADDRESS

    # ONNX Runtime's telemetry would keep its device id there.
    assert not (tmp_path / "cache/Microsoft").exists()

    on_postgres = (menpai, "export", "--db", f"postgresql:///menpai?host={tmp_path}")
    assert "missing: psycopg2" in run(*on_postgres, folder=tmp_path, status=1).stderr
    assert 'pip install ".[bot]"' in run(menpai, "serve", folder=tmp_path, status=1).stderr


def test_the_oldest_pip_takes_the_documented_install_from_git(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    (target,) = re.findall(r'pip install "(.*git.file:.*)"', INSTALLING.read_text("utf-8"))
    pip = install(tmp_path, sys.executable, "pip==23.0.1").with_name("pip")
    target = target.replace("/path/to/menpai", quote(ROOT.as_posix()))
    tried = run(
        pip,
        "install",
        "--dry-run",
        "--no-deps",
        "--quiet",
        "--report",
        "-",
        target,
        folder=tmp_path,
    )
    (found,) = json.loads(tried.stdout)["install"]
    assert found["metadata"]["name"] == "menpai"


@pytest.fixture(scope="module")
def lowest(wheel, tmp_path_factory):
    """`menpai` with each library of the core's at the floor that is declared."""
    folder, needs = tmp_path_factory.mktemp("lowest"), ROOT / "pyproject.toml"
    menpai = install(folder, sys.executable, "--resolution", "lowest-direct", "-r", needs)
    for_tests = "hypothesis", "psycopg2-binary", "pymysql", "pytest"
    run(UV, "pip", "install", "--python", "env/bin/python", wheel, *for_tests, folder=folder)
    return menpai


def test_the_core_passes_its_tests_on_the_lowest_versions(lowest, tmp_path):
    python = lowest.with_name("python")
    run(python, "-c", IMPORT_THE_CORE, folder=tmp_path)
    tests = [f"tests/{name}.py" for name in ON_THE_LOWEST]
    options = "--quiet", "-p", "no:cacheprovider", "--basetemp", tmp_path / "tests"
    run(python, "-m", "pytest", *options, *tests, "-k", "not postgresql and not mysql", folder=ROOT)


@pytest.mark.parametrize("versions", ["lowest", "newest"])
def test_chat_reaches_loopback_past_a_proxy(
    request, wheel, server, tmp_path, monkeypatch, versions
):
    is_lowest = versions == "lowest"
    menpai = (
        request.getfixturevalue("lowest") if is_lowest else install(tmp_path, sys.executable, wheel)
    )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in "http_proxy", "https_proxy":
            monkeypatch.setenv(name, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        done = run(menpai, "chat", "--port", server.port, folder=tmp_path, stdin=CALL[0])
    assert done.stdout.count("门牌：") == 2


def test_the_bot_extra_serves(wheel, tmp_path):
    pins = ROOT / "constraints.txt"
    menpai = install(tmp_path, sys.executable, f"{wheel}[bot]", "--constraint", pins)
    with Server(tmp_path, PYTHONPATH="") as server:
        server.port = free_port()
        server.launch([menpai, "serve", "--port", str(server.port)])
        eventually(lambda: server.process.poll() is not None or is_ready(server), seconds=600)
        assert is_ready(server), server.log.read_text()
        replies = server.talk("c1", *(turn(number, text) for number, text in enumerate(CALL)))
        assert replies[-1]["result"]["formatted"] == ADDRESS
        for page in ("", "webhooks/address/sidebar/c1"):
            with urlopen(f"http://127.0.0.1:{server.port}/{page}") as answer:
                assert b"<script" in answer.read()


def is_ready(server):
    try:
        return server.http("ready").ok
    except OSError:
        return False
