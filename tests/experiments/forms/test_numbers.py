import pytest

from experiments.forms.numbers import Unreadable, read_integer, read_number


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
