"""The kirana's shop file: read as people save it, and changed one value at a time."""

from .errors import RowChanged, ShopFileError
from .names import item_key, without_size
from .reader import read_shelf
from .shelf import Item, Shelf
from .shop_file import ShopFile

__all__ = [
    "Item",
    "RowChanged",
    "Shelf",
    "ShopFile",
    "ShopFileError",
    "item_key",
    "read_shelf",
    "without_size",
]
