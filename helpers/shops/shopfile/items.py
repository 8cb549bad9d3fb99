"""One row of a shop file."""

from decimal import Decimal
from typing import NamedTuple


class Item(NamedTuple):
    """Something the shop sells: its price in rupees, and how many are on the shelf."""

    name: str
    price: Decimal
    qty: int
