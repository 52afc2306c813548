import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.forms.numbers import Unreadable, read_integer, read_number
from experiments.forms.tables import read_list, read_table
from simulation.core.settings import ConfigError, settings_by_name
from simulation.worlds.hexapod.settings import HexapodSettings
from simulation.worlds.khepera.settings import KheperaSettings

TABLE = settings_by_name(HexapodSettings)["gaits"]
LIST = replace(settings_by_name(KheperaSettings)["prey_weights"], items=(3, 3))
GAITS = [[-24.0, 5.7], [0.0, 11.4], [1.5, 11.0]]


@pytest.mark.parametrize(
    "text",
    [
        "-24, 5.7\n0, 11.4\n1.5, 11",
        "-24\t5.7\r\n0\t11.4\r\n1.5\t11\r\n\r\n",
        "-24;5,7\n0;11,4\n1,5;11",
        "−24\t5,7\n0\t1.14E+01\n+1,5\t11",
        "  -24   5.7\n    0  11.4\n  1.5  11.0",
        '"-24","5,7"\n"0","11,4"\n"1,5","11"',
        "Our robot; measured in May\n\nTurn (degrees),Stride (cm)\n-24,5.7\n0,11.4\n,\n1.5,11",
        "stride\tturn\ncm\tdegrees\n5.7\t-24\n11.4\t0\n11\t1.5",
        "gait\tturn\tsd\tstride\tnote\n1\t-24\t1\t5.7\tslips\n2\t0\t1\t11.4\t\n3\t1.5\t2\t11\t",
        "1\t-24\t5.7\n2\t0\t11.4\n3\t1.5\t11",
        "\t-24\t5.7\t\n\t0\t11.4\t\n\t1.5\t11\t",
        "Stride length (cm)\tTurning angle (deg)\n5.7\t-24\n11.4\t0\n11\t1.5",
        "Stride length (cm)  Turning angle (deg)\n5.7 -24\n11.4 0\n11 1.5",
        "stride,angle\n5.7,-24\n11.4,0\n11,1.5",
        "stride, turn\n5,7\t-24\n11,4\t0\n11\t1,5",
        "stride turn\n1 5.7 -24\n2 11.4 0\n3 11 1.5",
        ",stride,turn\n0,5.7,-24\n1,11.4,0\n2,11,1.5",
        "name,turn,stride\nleft,-24,5.7\nahead,0,11.4\nright,1.5,11",
        "Turn and stride of robot 2\n2024-05-01\nleg length,turn,stride\n9,-24,5.7\n9,0,11.4\n9,1.5,11",
        "Our robot\n-24,5.7\n0,11.4\n1.5,11",
        "[[-24, 5.7], [0, 11.4], [1.5, 11]]",
        "[world]\ngaits = [\n  [-24, 5.7],\n  [0, 11.4],\n  [1.5, 11],\n]",
    ],
)
def test_a_table_reads_the_same_however_it_was_pasted(text):
    assert read_table(text, TABLE) == GAITS


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("-24,5,7\n0,11,4", "line 1 has 3"),
        ("-24\t5.7\n\n0\tn/a", "line 3, not 'n/a'"),
        ("turn\tstride\n-24\t\n", "for stride in line 2, not a blank"),
        ("Gait,Turn\n1,-24\n2,0\n3,1.5", "cannot tell its columns from line 1, 'Gait,Turn'"),
        ("Schritt;Drehung\n5,7;-24\n11,4;0", "cannot tell its columns from line 1"),
        ("stride and turn\n5.7,-24\n11.4,0", "cannot tell its columns from line 1"),
        ("Stride length Turning angle\n5.7 -24\n11.4 0", "do not line up"),
        ("1,-24\n2,0\n3,1.5", "line 1 has 1 besides its own number"),
        ("turn,stride\n-24,5,7\n0,11,4", "do not line up"),
        ("turn,stride\n-24,5.7\n0,11,4\n1,11", "a number too many in line 3: '4'"),
        ("Gait,turn,stride\n1,-24,5.7\n2,0,11.4\nMean,-12,8.5", "line 4 has 'Mean'"),
        ("name,turn,stride\nleft,-24,5.7\nahead,0,11.4\nAverage:,-12,8.5", "'Average:' in line 4"),
        ("turn,stride\n-24,5.7\n0,11.4\n-12,8.5,mean", "'mean' in line 4"),
        ("1,-24,5.7\n2,0,11.4\n3,1,11\n,-8,9.4", "line 4 has a blank in place of 4"),
        ("gait,turn,stride\n2,0,11.4\n1,-24,5.7", "line 2 has '2' in place of 1"),
        ("1,-24,5.7\n2,0,11.4\n3,,11\n4,2,10", "for turn in line 3, not a blank"),
        ("-24,5.7\n0,11.4\n,11\n2,10", "for turn in line 3, not a blank"),
        ("-24,\n0,11.4\n1,11", "for stride in line 1, not a blank"),
        ("-3O,5.7\n0,11.4\n1.5,11", "for turn in line 1, not '-3O'"),
        ("turn,stride\n-3O,5.7cm\n0,11.4\n1.5,11", "line 2, not '-3O'"),
        ("-24,5.7\n0,114O\n1.5,11", "line 2, not '114O'"),
        ("-24,5.7\n0,1140\n1.5,11", "from -180 to 180 for stride in line 2, not '1140'"),
        pytest.param("1,2\n" * 20_000, "at most 50,000 characters", id="long"),
        ("turn (rad),stride\n-0.4,5.7\n0,11.4", "in degrees, but line 1 says 'rad'"),
        ("turn\tturn sd\tstride\n1\t2\t3", "2 columns headed turn"),
        ("-24\tnan", "not 'nan'"),
        ("other = [1]", "no line gaits"),
    ],
)
def test_a_table_that_cannot_be_read_says_where(text, complaint):
    with pytest.raises(Unreadable, match=re.escape(complaint)):
        read_table(text, TABLE)


@pytest.mark.parametrize(
    "text",
    [
        "0.5, -2, 3",
        "0.5,-2,\n3",
        "0,5\t-2\t3",
        "0,5\n-2\n3\n",
        "weight,\r\n0.5,\r\n-2,\r\n3,",
        "0.5 -2 3",
        "[0.5, -2, 3]",
        "# Held for 3 cycles\n[world]\nprey_weights = [0.5, -2, 3]",
    ],
)
def test_a_list_may_be_a_row_a_column_or_toml(text):
    assert read_list(text, LIST) == [0.5, -2, 3]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("O.5, -2, 3", "line 1, not 'O.5'"),
        ("-3O\n-2\n3\n4", "line 1, not '-3O'"),
        ("left\tright\n1\t2\n3\t4\n5\t6\n7\t8", "across or down"),
        ("0.5\t\t3", "line 1, not a blank"),
        ("0,5\n-2\n30", "from -10 to 10 in line 3, not '30'"),
        ("0.5\n-2\nMean\t-0.75", "line 3, not 'Mean"),
    ],
)
def test_a_list_that_cannot_be_read_says_where(text, complaint):
    with pytest.raises(Unreadable, match=re.escape(complaint)):
        read_list(text, LIST)


def test_a_column_that_lacks_a_line_is_not_filled_up_by_its_decimal_commas():
    assert read_list("0,5\n-2\n3", replace(LIST, items=(4, 4))) == [0.5, -2, 3]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('0123456789.,;\t\n\r -e"[]=turnside\0²'))
def test_any_text_is_read_or_refused_in_words(text):
    readers = [
        read_integer,
        read_number,
        lambda t: read_list(t, LIST),
        lambda t: read_table(t, TABLE),
    ]
    for reader in readers:
        try:
            assert reader(text) is not None
        except (Unreadable, ConfigError) as refusal:
            assert str(refusal).endswith((".", '"', "'")) or "TOML" in str(refusal)
