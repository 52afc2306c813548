import subprocess
import sys
from pathlib import Path

import numpy as np

from simulation.lanes import Constants, inline, is_compiled_for, kernel


@inline
def scaled(given):
    if given.broken:
        return given.no_such_constant
    return given.value * given.times


@kernel
def write(given, out):
    out[0] = scaled(given)


def written(times, value=1.5):
    out = np.zeros(1)
    write(Constants({"times": times, "broken": False}, value=value), out)
    return out[0]


def test_each_spec_gets_its_own_code_without_the_branches_that_it_rules_out():
    assert [written(2), written(3), written(2, value=4.0)] == [3, 4.5, 8]
    assert is_compiled_for(write, Constants({"times": 3, "broken": False}, value=0.0))
    assert not is_compiled_for(write, Constants({"times": 4, "broken": False}, value=0.0))


def test_specs_that_other_processes_cached_stay_apart(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def elsewhere(*times):
        code = f"from tests.simulation.lanes.test_constants import written; print(*map(written, {times}))"
        return subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3], text=True)

    assert [elsewhere(2), elsewhere(4), elsewhere(4, 2, 6)] == ["3.0\n", "6.0\n", "6.0 3.0 9.0\n"]
