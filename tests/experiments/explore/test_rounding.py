import numpy as np
import pytest

from experiments.explore.rounding import amount, change, interval, share


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (change, -0.108, "−0.11"),
        (change, 0.004, "+0.0040"),
        (change, 0, "0"),
        (change, -1e-14, "0"),
        (change, 1234.4, "+1,234"),
        (amount, 0.3, "0.30"),
        (amount, 258.2, "258"),
        (share, 0.004, "0.4%"),
        (share, 0.9996, "99.96%"),
        (share, 0, "0%"),
        (share, 1, "100%"),
    ],
)
def test_a_figure_is_as_short_as_it_can_be_without_misleading(style, value, text):
    assert style(value) == text


def test_a_change_of_any_size_keeps_its_sign_and_most_of_its_value():
    random = np.random.default_rng(1)
    for value in (random.choice([-1, 1], 500) * 10 ** random.uniform(-4, 5, 500)).tolist():
        assert float(change(value).replace("−", "-").replace(",", "")) == pytest.approx(value, rel=0.06)


def test_the_ends_of_an_interval_differ():
    assert interval(258.2, 258.1, 258.3, amount) == {"mean": "258.2", "range": "258.1 to 258.3"}
    assert interval(1, 0.9996, 1, share) == {"mean": "100%", "range": "99.96% to 100%"}
    assert interval(0, None, None, change) == {"mean": "0", "range": ""}
