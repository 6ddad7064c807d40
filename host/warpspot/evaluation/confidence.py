"""How far a figure may be from the truth, with 95 % confidence, given how much data stands behind it."""

from scipy.special import betaincinv, gammaincinv


def share_interval(right: int, total: int) -> tuple[float, float]:
    """Clopper and Pearson's."""
    low = betaincinv(right, total - right + 1, 0.025) if right else 0
    return float(low), float(betaincinv(right + 1, total - right, 0.975) if right < total else 1)


def hourly_bound(count: int, seconds: float) -> float:
    """The highest rate of a Poisson process that could well have given so few."""
    return float(gammaincinv(count + 1, 0.95) * 3600 / seconds)
