"""Commands in unfriendly surroundings say what is wrong in a line, or nothing where nothing is."""

import os
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.processes import MANAGE, Installation

# Root may write anywhere, unless it gives that power up.
UNPRIVILEGED = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
SERVE = ["serve", "--no-browser", "--port", 0]


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("used"))
    installation.command("submit", "quickstart")
    return installation


@pytest.mark.parametrize(
    ("arguments", "read_only", "words"),
    [
        (["status", 1], "**/*", "cannot be written: Permission denied"),
        (SERVE, "**/*", "cannot be written: Permission denied"),
        (SERVE, "data/*.sqlite3", "is read-only"),
    ],
)
def test_a_read_only_data_folder_is_refused_in_one_line(used, arguments, read_only, words):
    modes = {path: path.stat().st_mode for path in used.folder.glob(read_only)}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        done = used.command(*arguments, check=False, wrapper=UNPRIVILEGED)
    finally:
        for path in used.folder.glob("**/*"):  # SQLite gives its side files the database's mode
            path.chmod(modes.get(path, path.stat().st_mode | 0o200))
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert words in line


def test_output_that_nobody_reads_ends_a_command_quietly(used):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(
            [*MANAGE, "status", "1", "--json"], env=used.environment, stdout=pipe, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (1, b"")


def test_stopping_the_server_just_after_its_first_start_is_quiet(tmp_path):
    with Installation(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "no kernels yet")) as first:
        server = first.serve()
        server.get("/")
        with closing(HTTPConnection("127.0.0.1", server.port)) as forecasts:  # they wait for the compiler
            forecasts.request("GET", "/presets/", headers={"Cookie": server.cookie})
            server.post("/start/", preset="quickstart")
            assert server.interrupt() == 0
    assert server.output.strip().endswith("loses nothing.")
