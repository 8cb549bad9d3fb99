"""How far a score might move with other questions. Whole questions are resampled, never runs."""

from collections.abc import Sequence
from random import Random
from statistics import quantiles

RESAMPLES = 2000


def interval(per_question: Sequence[float], worst: float = 0) -> tuple[float, float]:
    """A 95% interval for the mean of one score a question, each from `worst` to 1.

    The worst and the best possible score join the pool. Without them, ten right answers would
    give "100% to 100%", which ten questions cannot show.
    """
    pool, count, rng = [*sorted(per_question), worst, 1], len(per_question), Random(0)
    means = [sum(rng.choices(pool, k=count)) / count for _ in range(RESAMPLES)]
    low, *_, high = quantiles(means, n=40, method="inclusive")
    return low, high


def change_interval(before: Sequence[float], after: Sequence[float]) -> tuple[float, float]:
    """The same for after minus before. Each question is compared with itself."""
    return interval([new - old for old, new in zip(before, after, strict=True)], worst=-1)
