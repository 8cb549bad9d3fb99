"""Money is `Decimal`, rounded half up to two places."""

from decimal import ROUND_HALF_UP, Decimal


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def written(amount: Decimal | float) -> str:
    """As on a price tag: 380, or 37.50."""
    return f"{rounded(Decimal(str(amount))):f}".removesuffix(".00")
