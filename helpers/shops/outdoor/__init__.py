"""The outdoor shop: camping gear, priced in US dollars."""

from helpers.shops.outdoor.shop import Outdoor
from helpers.shops.outdoor.toolset import SYSTEM, tools

__all__ = ["SYSTEM", "Outdoor", "tools"]
