"""Finding an item on the shelf: exact look-ups, pack sizes and near misses."""

import subprocess
import sys
from decimal import Decimal

import pytest

from helpers.shops.shopfile import Item, Shelf, item_key, without_size

NAMES = (
    "rice 5kg|sunflower oil 1l|toor dal 1kg|toor dal 500g|moong dal 1kg|sugar 1kg|tea 250g|"
    "bath soap|tomato|salt|salt 1kg|Head and Shoulders 180ml|दाल 1kg|7up 2l"
)


@pytest.fixture(scope="module")
def shelf():
    shelf = Shelf()
    for name in NAMES.split("|"):
        shelf.add(Item(name, Decimal(10), 1))
    return shelf


def names(items):
    return [item.name for item in items]


@pytest.mark.parametrize(
    "spellings",
    [
        "rice 5kg|Rice 5 KG|  rice   5 kilo|5kg rice|5 kgs of rice|rice5kg|rice_5kg|Rice (5 kg.)",
        "oil 1l|oil 1 litre|oil 1ltr|1-Liter oil|oil 1.0 L|oil 1000ml|oil\u00a01l",
        "poha 500g|poha 500 gm|poha 500 grams|poha 0.5kg|poha .5 kg|poha 0,5 kg",
        "sunflower oil|Sun Flower Oil|sunflower-oil|sunflower oil?",
        "चावल 5kg|चावल ५ किलो|चावल\u200b 5 kg",
        "café|cafe\u0301|CAFÉ",
        "\u095bीरा|ज\u093cीरा",
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len({item_key(name) for name in spellings.split("|")}) == 1


@pytest.mark.parametrize(
    "different",
    [
        "rice 1.5kg|rice 15kg|rice 5kg|rice 1 5kg|rice 1/5kg|rice 5g|rice 5l|rice|rice 50kg",
        "rice 1,500kg|rice 1.5kg|rice 1500kg",
        "दाल|दिल|दल|दालें",
        "pen 1 2|pen 12|pen 1.2|pen 1-2",
        "formula 1|formula 1+",
        "5 green chillies|reen chillies 5g",
    ],
)
def test_different_names_have_different_keys(different):
    keys = [item_key(name) for name in different.split("|")]
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(
    ("name", "bare"),
    [
        ("Toor Dal (1 KG)", "Toor Dal"),
        ("5kg of rice", "rice"),
        ("rice - 1.5 kilo", "rice"),
        ("7up 2l", "7up"),
        ("2 lemons", "2 lemons"),
        ("दाल 1 किलो", "दाल"),
    ],
)
def test_without_size(name, bare):
    assert without_size(name) == bare


@pytest.mark.parametrize(
    ("asked", "found"),
    [("5 KG Rice", "rice 5kg"), ("rice", "rice 5kg"), ("salt", "salt"), ("दाल", "दाल 1kg")],
)
def test_find(shelf, asked, found):
    assert shelf.find(asked).name == found


@pytest.mark.parametrize(
    "asked", ["toor dal", "rice 10kg", "rcie 5kg", "oil", "bath soap 100g", "दिल", "5kg", "", "?"]
)
def test_find_never_guesses(shelf, asked):
    assert shelf.find(asked) is None


def test_sizes_lists_every_pack(shelf):
    for asked in ("Toor Dal", "toor dal 2kg", "toor dal 1kg"):
        assert names(shelf.sizes(asked)) == ["toor dal 1kg", "toor dal 500g"]
    assert shelf.sizes("dal") == []


@pytest.mark.parametrize(
    ("asked", "best"),
    [
        ("rcie", "rice 5kg"),
        ("suger 1kg", "sugar 1kg"),
        ("tomatoes", "tomato"),
        ("soaps", "bath soap"),
        ("dal moong", "moong dal 1kg"),
        ("oil", "sunflower oil 1l"),
        ("shoulder", "Head and Shoulders 180ml"),
        ("sun flowr oil", "sunflower oil 1l"),
        ("basmati rice 10kg", "rice 5kg"),
        ("toordaal", "toor dal 1kg"),
        ("tur dal 500 gm", "toor dal 500g"),
        ("toor daal 500 gm", "toor dal 500g"),
        ("दालें", "दाल 1kg"),
    ],
)
def test_best_suggestion(shelf, asked, best):
    assert shelf.suggest(asked)[0].name == best


@pytest.mark.parametrize("asked", ["laptop", "ice", "petrol 1l", "bread and jam", "1kg", ""])
def test_nothing_is_suggested_for_an_unrelated_word(shelf, asked):
    assert shelf.suggest(asked) == []


def test_an_item_named_by_its_size_alone_does_not_break_suggestions():
    shelf = Shelf()
    for name in ("5kg", "rice 5kg"):
        shelf.add(Item(name, Decimal(10), 1))
    assert shelf.suggest("laptop") == []
    assert names(shelf.suggest("rcie")) == ["rice 5kg"]


def test_suggestions_keep_to_the_limit(shelf):
    assert [len(shelf.suggest("dal", limit)) for limit in (0, 1, 2, 9)] == [0, 1, 2, 3]


def test_importing_loads_no_heavy_library():
    code = "import sys, helpers.shops.shopfile; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"pandas", "rapidfuzz", "filelock"} & set(loaded)
