from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.db import connection

from experiments.models.sharing import Allowance
from experiments.services import allowances
from experiments.services.allowances import Rate, RateLimited, spend


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1.8e9)
    monkeypatch.setattr(allowances, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


def granted(rate, *key):
    try:
        spend(rate, *key)
    except RateLimited:
        return False
    return True


@pytest.mark.parametrize("count", [1, 7, 90])
def test_exactly_the_allowance_is_granted_at_once(db, clock, count):
    assert [granted(Rate(count), "work") for _ in range(count + 2)] == [True] * count + [False] * 2
    assert granted(Rate(count), "other work")


def test_a_refusal_says_when_the_next_use_comes_back(db, clock):
    rate = Rate(2, seconds=60)
    spend(rate, "work")
    spend(rate, "work")
    with pytest.raises(RateLimited, match="Try again in 30 s"):
        spend(rate, "work")
    clock.now += 29
    assert not granted(rate, "work")
    clock.now += 1
    assert [granted(rate, "work") for _ in range(2)] == [True, False]


def test_a_long_rest_saves_up_no_more_than_the_allowance(db, clock):
    spend(Rate(3), "work")
    clock.now += 3000
    assert sum(granted(Rate(3), "work") for _ in range(10)) == 3


def test_old_allowances_are_forgotten(db, clock):
    spend(Rate(3), "yesterday")
    clock.now += 86_400
    spend(Rate(3), "today")
    assert Allowance.objects.count() == 1


def test_requests_that_race_on_their_own_connections_share_one_allowance(transactional_db, clock):
    def try_often(_):
        try:
            return sum(granted(Rate(25), "work") for _ in range(10))
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(try_often, range(6))) == 25
