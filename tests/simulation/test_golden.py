"""If these fail, the science has changed: raise ENGINE_VERSION and write golden.json again, or undo the change."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from llvmlite.binding import get_host_cpu_features

from tests.simulation import golden

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())
HAS_AVX2 = platform.machine() == "x86_64" and get_host_cpu_features().get("avx2")
OTHER_CPUS = [{"NUMBA_CPU_NAME": "generic"}]  # eight lanes
if HAS_AVX2:  # sixteen lanes, and a fused multiply-add that must go unused
    OTHER_CPUS.append({"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"})


@pytest.mark.parametrize("threads", [1, 2])
def test_the_digests_are_the_golden_ones(threads):
    assert golden.digests(threads) == GOLDEN


@pytest.mark.parametrize("cpu", OTHER_CPUS, ids=lambda cpu: cpu["NUMBA_CPU_NAME"])
def test_another_cpu_and_lane_width_give_the_same_digests(cpu):
    printed = subprocess.check_output(
        [sys.executable, "-m", golden.__name__], env=os.environ | cpu, cwd=Path(__file__).parents[2]
    )
    assert json.loads(printed) == GOLDEN
