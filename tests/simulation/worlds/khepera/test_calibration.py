import io

import pytest
from django.core.management import CommandError, call_command

from simulation.config_files import parse_toml
from simulation.worlds.khepera.settings import KheperaSettings
from tests.simulation.worlds.khepera.reference import Reference

ROBOT = {
    "sensor_angles": [80, 45, 15, -10, -40, -85, -150, 160],
    "wall_reach_mm": [40, 38, 36, 34, 35, 37, 39, 41],
    "wall_falloff_mm": 55,
    "wall_ramp_mm": 20,
    "robot_reach_mm": [30, 28, 26, 24, 25, 27, 29, 31],
    "robot_falloff_mm": 80,
    "robot_ramp_mm": 12,
}


def sampled(thing):
    """What the simulated robot reads while it turns on the spot, 10 degrees at a time."""
    lines = ["8 36 10 4 4"]
    for turn, gap in enumerate(range(4, 44, 4)):
        lines.append(f"TURN {turn}")
        beside = [(972.5 - gap, 500), (100, 100)] if thing == "wall" else [(445 - gap, 500), (500, 500)]
        scene = Reference(KheperaSettings(predators=0, prey=2, **ROBOT), [(*place, 1, 0) for place in beside])
        for angle in range(0, 360, 10):
            scene.headings[0] = angle * 3.14159265 / 180
            lines.append(" ".join(f"{reading:.6f}" for reading in scene.inputs(0, (0, 0))))
    return "\n".join([*lines, "END", ""])


@pytest.fixture
def calibrate(tmp_path):
    def calibrate(edit=lambda text: text, things=("wall", "cylinder")):
        paths, printed = [tmp_path / f"{thing}.sample" for thing in things], io.StringIO()
        for path in paths:
            path.write_bytes(edit(sampled(path.stem)).encode())
        call_command("calibrate", *paths, stdout=printed)
        return printed.getvalue()

    return calibrate


def test_it_recovers_the_robot_that_made_the_samples_even_from_a_windows_file(calibrate):
    printed = calibrate(lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n").replace(" ", "\t"))
    assert parse_toml(printed) == {"world": ROBOT}
    assert "RMS error of these settings: wall 0.0000, cylinder 0.0000" in printed


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: "", "must open with five integers"),
        (lambda text: text.replace("8 36", "6 36", 1), "must cover 8 sensors"),
        (lambda text: text[: text.index("TURN 9")], "has 324 rows of readings, but announces 36 × 10"),
        (lambda text: text.replace(".", ","), "line 3: expected 8 readings from 0 to 1, with points"),
        (lambda text: text.replace("1.000000", "1023"), "line 3: expected 8 readings from 0 to 1"),
        (lambda text: "8 8 2 1 1\n" + "0 0 0 0 0 0 0 0\n" * 16, "nothing to fit"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(calibrate, edit, message):
    with pytest.raises(CommandError, match=message):
        calibrate(edit)


@pytest.mark.parametrize(
    ("things", "message"),
    [
        (("cylinder", "wall"), "seem to be swapped"),
        (("wall", "wall"), "samples of the same thing"),
        (("cylinder", "cylinder"), "samples of the same thing"),
    ],
)
def test_the_wrong_two_files_are_refused(calibrate, things, message):
    with pytest.raises(CommandError, match=message):
        calibrate(things=things)
