"""Rate limits that hold across server processes: a token bucket kept as one number per key."""

import hashlib
import math
import time
from dataclasses import dataclass

from django.db.models import F, Value
from django.db.models.functions import Greatest

from experiments.models.sharing import Allowance


class RateLimited(Exception):
    def __init__(self, retry_after: float) -> None:
        self.retry_after = max(1, math.ceil(retry_after))
        minutes = math.ceil(self.retry_after / 60)
        self.wait = f"{self.retry_after} s" if minutes <= 1 else f"{minutes} minutes"
        super().__init__(f"Too many requests. Try again in {self.wait}.")


@dataclass(frozen=True)
class Rate:
    """`count` uses at once, which come back evenly over `seconds`."""

    count: int
    seconds: float = 60

    @property
    def interval(self) -> float:
        return self.seconds / self.count


def spend(rate: Rate, *key: object) -> None:
    """Take one use from the allowance named by `key`, or raise RateLimited."""
    now = time.time()
    hashed = _hashed(key)
    latest = now + rate.seconds - rate.interval + 1e-3  # the slack absorbs rounding in the sum of intervals
    allowance = Allowance.objects.filter(key=hashed)

    def take() -> int:
        # One conditional UPDATE, so that two requests can never both take the last use.
        return allowance.filter(refilled_at__lte=latest).update(
            refilled_at=Greatest(F("refilled_at"), Value(now)) + rate.interval
        )

    if take():
        return
    Allowance.objects.filter(refilled_at__lt=now - 3600).delete()
    row, _ = Allowance.objects.get_or_create(key=hashed, defaults={"refilled_at": now})
    if not take():
        raise RateLimited(row.refilled_at - latest)


def refund(rate: Rate, *key: object) -> None:
    """Give back one use, for limits that count only failures."""
    settle(rate, 0, *key)


def settle(rate: Rate, uses: float, *key: object) -> None:
    """Make the one use that was spent count as `uses`, once its cost is known. This may overdraw."""
    further = (uses - 1) * rate.interval
    Allowance.objects.filter(key=_hashed(key)).update(refilled_at=F("refilled_at") + further)


def _hashed(key: tuple[object, ...]) -> str:
    """Keys hold addresses and whatever was typed as a user name, which are better not stored."""
    return hashlib.sha256(repr(key).encode()).hexdigest()
