"""The cache, through a plug-in's kernels. Each call of `scaler` makes a dispatcher that has only the disk to go by."""

import importlib
import os
import subprocess
import sys
import time

import numba
import pytest

from simulation.lanes import kernel, kernel_cache
from tests.support.processes import ROOT

PLUG_IN = """
from simulation.lanes import inline, kernel

def scaler(factor):
    @inline
    def scaled(value):
        return value * factor

    @kernel
    def scale(value):
        return scaled(value)

    return scale
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    numba.config.reload_config()
    yield tmp_path / "cache"
    monkeypatch.undo()
    numba.config.reload_config()


@pytest.fixture
def scaler(tmp_path, root, monkeypatch):
    (tmp_path / "plug_in.py").write_text(PLUG_IN)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("plug_in").scaler
    del sys.modules["plug_in"]


def was_cached(scale, factor):
    assert scale(7) == 7 * factor
    return bool(scale.stats.cache_hits)


def in_another_process(folder, *factors, first=""):
    """For each factor, what its kernel makes of 7 and whether it came from the cache."""
    script = f"""{first}
from plug_in import scaler
print([(scale(7), bool(scale.stats.cache_hits)) for scale in map(scaler, {factors})], end="")"""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=environment, text=True)


def test_closures_that_other_processes_cached_keep_their_own_constants(scaler, tmp_path):
    assert in_another_process(tmp_path, 2) == "[(14, False)]"
    assert in_another_process(tmp_path, 3) == "[(21, False)]"
    assert in_another_process(tmp_path, 2, 3, 4) == "[(14, True), (21, True), (28, False)]"
    double, triple = scaler(2), scaler(3)
    assert kernel(lambda value: (double(value), triple(value)))(7) == (14, 21)


def test_a_change_beside_a_kernels_file_compiles_it_again(scaler, tmp_path):
    in_another_process(tmp_path, 2)
    (tmp_path / "helpers.py").write_text("GAIN = 2")
    assert in_another_process(tmp_path, 2) == "[(14, False)]"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:],
    ],
    ids=["emptied", "cut short", "one bit"],
)
def test_a_damaged_file_is_compiled_again_and_mended(scaler, root, damage):
    assert not was_cached(scaler(2), 2)
    [file] = root.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert not was_cached(scaler(2), 2)
    assert was_cached(scaler(2), 2)


def test_a_full_disk_costs_only_a_compilation(scaler, tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert in_another_process(tmp_path, 2, 2, first=full) == "[(14, False), (14, False)]"


def test_so_does_having_nowhere_to_write(scaler, root):
    root.write_text("a file in the folder's place")
    assert not was_cached(scaler(2), 2)


def test_only_kernels_that_nobody_has_used_for_long_are_removed(scaler, root):
    scaler(2)(7)
    scaler(3)(7)
    abandoned, in_use = root / "kernels-a/khepera/play.nbc", root / "kernels-b/khepera/play.nbc"
    foreign = root / "another-program/play.nbc"
    for file in (abandoned, in_use, foreign):
        file.parent.mkdir(parents=True)
        file.touch()
    long_ago = time.time() - 1.1 * kernel_cache.KEPT_UNUSED_SECONDS
    for path in root.rglob("*"):
        os.utime(path, (time.time() if path == in_use else long_ago, long_ago))
    assert was_cached(scaler(2), 2)

    kernel_cache._remove_unused.cache_clear()
    scaler(4)(7)
    assert not (root / "kernels-a").exists()
    assert in_use.exists() and foreign.exists()
    assert was_cached(scaler(2), 2)
    assert not was_cached(scaler(3), 3)
