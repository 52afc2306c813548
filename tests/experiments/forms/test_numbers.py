import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.forms.numbers import Unreadable, read_integer, read_list, read_number, read_table
from simulation.core.settings import ConfigError

COLUMNS = ("turn", "stride")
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
        "[[-24, 5.7], [0, 11.4], [1.5, 11]]",
        "[world]\ngaits = [\n  [-24, 5.7],\n  [0, 11.4],\n  [1.5, 11],\n]",
    ],
)
def test_a_table_reads_the_same_however_it_was_pasted(text):
    assert read_table(text, "gaits", COLUMNS) == GAITS


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("-24,5,7\n0,11,4", "line 1 has 3"),
        ("-24\t5.7\n\n0\tn/a", "line 3, not 'n/a'"),
        ("turn\tstride\n-24\t\n", "line 2, not ''"),
        ("turn\tturn sd\tstride\n1\t2\t3", "2 columns headed turn"),
        ("-24\tnan", "not 'nan'"),
        ("other = [1]", "no line gaits"),
    ],
)
def test_a_table_that_cannot_be_read_says_where(text, complaint):
    with pytest.raises(Unreadable, match=complaint):
        read_table(text, "gaits", COLUMNS)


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
    assert read_list(text, "prey_weights", 3) == [0.5, -2, 3]


@pytest.mark.parametrize("text", ["20480", " 20,480 ", "20 480", "20\u202f480", "20_480", "2.048e4"])
def test_whole_numbers_may_be_grouped(text):
    assert read_integer(text) == 20480


def test_a_large_seed_keeps_every_digit():
    assert read_integer("9007199254740993") == 2**53 + 1


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,05", 0.05), ("0,005", 0.005), ("1,000.5", 1000.5), (".5", 0.5), ("1/300", 1 / 300)],
)
def test_numbers_may_be_fractions_or_have_a_decimal_comma(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(("reader", "text"), [(read_number, "1,200"), (read_integer, "1.000")])
def test_an_ambiguous_number_is_never_guessed(reader, text):
    with pytest.raises(Unreadable, match="ambiguous"):
        reader(text)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('0123456789.,;\t\n\r -e"[]=turnside\0²'))
def test_any_text_is_read_or_refused_in_words(text):
    readers = [
        read_integer,
        read_number,
        lambda t: read_list(t, "t", 2),
        lambda t: read_table(t, "t", COLUMNS),
    ]
    for reader in readers:
        try:
            assert reader(text) is not None
        except (Unreadable, ConfigError) as refusal:
            assert str(refusal).endswith((".", '"', "'")) or "TOML" in str(refusal)
