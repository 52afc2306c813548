import numpy as np
import pytest

from simulation.core.streams import Stream


def test_the_generator_is_splitmix64():
    # The first outputs of the published algorithm from a state of 0.
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert Stream(0).uniform(3).tolist() == [(bits >> 11) / 2**53 for bits in published]


def test_names_that_would_add_or_join_alike_are_unrelated_streams():
    names = [(1, 23), (12, 3), (23, 1), (24,), (123,), ("play", 1), ("ask", 1)]
    draws = np.array([Stream().child(*name).uniform(5000) for name in names])
    assert np.corrcoef(draws) == pytest.approx(np.eye(len(names)), abs=0.05)


def test_every_order_of_a_shuffle_is_equally_likely():
    orders, counts = np.unique(Stream(1).shuffles((6000, 3)), axis=0, return_counts=True)
    assert len(orders) == 6
    assert counts == pytest.approx(1000, abs=100)
