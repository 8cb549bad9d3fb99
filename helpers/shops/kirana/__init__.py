"""The kirana: a corner grocery whose stock is one CSV file."""

from helpers.shops.kirana.shop import GST_PERCENT, Kirana
from helpers.shops.kirana.toolset import SYSTEM, tools

__all__ = ["GST_PERCENT", "SYSTEM", "Kirana", "tools"]
