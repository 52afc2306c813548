"""Fits the infrared curve to readings sampled from a real robot, in Evorobot's `.sample` format.

A file opens with five integers: sensors, angles, distances, the first gap and the step between gaps, in mm.
Each distance then has a `TURN n` line and a row of readings for each angle, and `END` closes the file.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import approx_fprime, least_squares

from simulation.core.arrays import Array
from simulation.worlds.khepera.bench import Bench
from simulation.worlds.khepera.network import SENSORS
from simulation.worlds.khepera.settings import KheperaSettings

MAX_FILE_BYTES = 5_000_000
THINGS = ("wall", "robot")
# In millimetres or degrees. SciPy's own step for finding slopes would vanish in the kernel's float32.
_NUDGE = 0.003
# A sensor sees a wall over a wider angle than a cylinder: 1.6 times as wide in Nolfi's samples.
_CLEARLY_WIDER = 1.05


class SampleError(ValueError):
    """A file that does not hold a robot's samples."""


class Samples(NamedTuple):
    gaps_mm: Array  # [distances]
    bearings: Array  # [angles], of the thing from the robot's heading, in degrees; left is positive
    readings: Array  # [distances, angles, sensors]


def read_samples(path: Path) -> Samples:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SampleError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SampleError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    if len(text) > MAX_FILE_BYTES:
        raise SampleError(
            f"{path} is larger than the {MAX_FILE_BYTES // 10**6} MB that a sample file may be."
        )
    lines = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    header = lines[0][1] if lines else []
    if len(header) != 5 or not all(word.isdecimal() and len(word) < 9 for word in header):
        raise SampleError(
            f"{path} must open with five integers: sensors, angles, distances, first gap, gap step."
        )
    sensors, angles, distances, first_gap, gap_step = map(int, header)
    if sensors != SENSORS or angles < 8 or distances < 2 or not gap_step:
        raise SampleError(
            f"{path} must cover {SENSORS} sensors, at least 8 angles and at least 2 different gaps."
        )
    rows = [
        _row(path, number, words) for number, words in lines[1:] if words[0].upper() not in ("TURN", "END")
    ]
    if len(rows) != angles * distances:
        raise SampleError(f"{path} has {len(rows):,} rows of readings, but announces {angles} × {distances}.")
    # The file's robot turns anticlockwise, so the thing moves clockwise round it.
    bearings = -np.arange(angles) * 360 / angles
    return Samples(
        first_gap + gap_step * np.arange(distances), bearings, np.reshape(rows, (distances, angles, -1))
    )


def rms_errors(settings: KheperaSettings, wall: Samples, robot: Samples) -> dict[str, float]:
    """How far the settings' curves are from the samples, for each kind of thing."""
    return {
        thing: float(np.sqrt(np.mean(_errors_of(thing, samples)(settings) ** 2)))
        for thing, samples in zip(THINGS, (wall, robot), strict=True)
    }


def fit(wall: Samples, robot: Samples) -> dict[str, Any]:
    """The infrared settings that fit best by least squares. Both curves share the sensors' angles."""
    guess: dict[str, Any] = {"sensor_angles": _strongest_bearings(wall)}
    for thing, samples in zip(THINGS, (wall, robot), strict=True):
        seen_gaps = samples.gaps_mm[(samples.readings > 0.5).any(axis=(1, 2))]
        if not len(seen_gaps):
            raise SampleError(
                f"No sensor reads above 0.5 in the {thing} samples, so there is nothing to fit."
            )
        reach = np.full(SENSORS, seen_gaps.max() + 1.0)
        guess |= {
            f"{thing}_reach_mm": reach,
            f"{thing}_falloff_mm": 2 * reach[0],
            f"{thing}_ramp_mm": reach[0] / 2,
        }
    edges = np.cumsum([np.size(value) for value in guess.values()])[:-1]
    wall_errors, robot_errors = _errors_of("wall", wall), _errors_of("robot", robot)

    def named(numbers: Array) -> dict[str, Any]:
        return {name: part.squeeze() for name, part in zip(guess, np.split(numbers, edges), strict=True)}

    def errors(numbers: Array) -> Array:
        settings = KheperaSettings.model_construct(**named(numbers))  # a trial may be out of bounds
        return np.concatenate([wall_errors(settings), robot_errors(settings)])

    start = np.hstack(list(guess.values()))
    best = named(least_squares(errors, start, lambda numbers: approx_fprime(numbers, errors, _NUDGE)).x)
    best["sensor_angles"] = (best["sensor_angles"] + 180) % 360 - 180
    _check_which_is_which(best)
    return {name: value.round(1).tolist() for name, value in best.items()}


def _check_which_is_which(fitted: dict[str, Any]) -> None:
    """Both curves have one form, so they fit either file equally well. Only their widths tell them apart."""
    wall, cylinder = (_field_of_view(fitted, thing) for thing in THINGS)
    if wall >= _CLEARLY_WIDER * cylinder:
        return
    cause = (
        "The files seem to be swapped: name the wall's first"
        if cylinder >= _CLEARLY_WIDER * wall
        else "Both files seem to hold samples of the same thing: name a wall's, and then a cylinder's"
    )
    raise SampleError(
        f"{cause}. A sensor sees a wall over a wider angle than a cylinder, but these see the first file's "
        f"thing over {wall:.0f} degrees and the second's over {cylinder:.0f}."
    )


def _field_of_view(fitted: dict[str, Any], thing: str) -> float:
    """In degrees, for a thing that touches the robot: the reading ends where reach = falloff · (1 − cos a)."""
    cosine = 1 - fitted[f"{thing}_reach_mm"].mean() / fitted[f"{thing}_falloff_mm"]
    return float(2 * np.degrees(np.arccos(cosine.clip(-1, 1))))


def _errors_of(thing: str, samples: Samples) -> Callable[[KheperaSettings], Array]:
    """What the simulated robot reads with some settings, minus what the real one read."""
    bench = Bench(thing, samples.gaps_mm, samples.bearings)
    return lambda settings: (bench.readings(settings) - samples.readings).ravel()


def _strongest_bearings(samples: Samples) -> Array:
    return np.angle(np.exp(1j * np.radians(samples.bearings)) @ samples.readings.sum(axis=0), deg=True)


def _row(path: Path, number: int, words: list[str]) -> list[float]:
    try:
        readings = [float(word) for word in words]
    except ValueError:
        readings = []
    if len(readings) != SENSORS or not all(0 <= reading <= 1 for reading in readings):
        raise SampleError(
            f"{path}, line {number}: expected {SENSORS} readings from 0 to 1, with points in decimals and spaces "
            f"between them, not {' '.join(words)[:80]!r}."
        )
    return readings
