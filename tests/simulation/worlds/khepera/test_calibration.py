import io

import pytest
from django.core.management import CommandError, call_command

from simulation.config_files import parse_toml
from tests.support.samples import ROBOT, sampled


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
