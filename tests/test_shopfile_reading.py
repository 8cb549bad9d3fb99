"""Shop files as people save them: the same items, or the row and the cause."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.shops.shopfile import Item, ShopFileError, read_shelf
from helpers.shops.shopfile.reader import MAX_BYTES, MAX_LINES

HEADER = "item,price,qty\n"
NOTES = "item,price,qty,notes\n"
CLEAN = HEADER + "rice 5kg,380,14\ncafé 50g,1250.50,0\n"
ITEMS = [Item("rice 5kg", Decimal(380), 14), Item("café 50g", Decimal("1250.50"), 0)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "shop.csv"

    def read(content, part="items", **columns):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return getattr(read_shelf(path, columns), part)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        "Stock, in rupees; March\n,,\n" + CLEAN.replace("14\n", "14\n\n , ,\n") + ",,\n",
        'The "best" shop\n"Price list\nfor March"\n' + CLEAN,
        "sep=;\nitem;price;qty\nrice 5kg;380,00;14\ncafé 50g;1.250,50;0\n",
        ' QTY ,Brand,Item,Price (₹)\n14,"a,\nb",rice 5kg,₹380\n0.0,,"café 50g","₹ 1,250.50"\n',
        "Product,Price,Quantity,Note\nrice 5kg,Rs. 380,14,new,\ncafé 50g,1250.50/-,0\n",
        'item,price,qty,note,a,b\nrice 5kg,380,14,"new\nstock",5,20\ncafé 50g,1250.50,0\n',
    ],
)
def test_every_way_of_saving_gives_the_same_items(read, content):
    assert read(content) == ITEMS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["चावल 5kg", "ચોખા", "€ pack", "jalapeño", "Haldiram’s"])
def test_a_tiny_file_keeps_its_letters(read, name, encoding):
    text = f"item;price;qty\n{name};₹380;१४\n"
    assert read(text.encode(encoding)) == [Item(name, Decimal(380), 14)]


@pytest.mark.parametrize(
    ("content", "price"),
    [
        (HEADER + 'a,"1,250",1', "1250"),
        (HEADER + 'a,"1,25,000.00",1', "125000"),
        (HEADER + 'a,"37,50",1', "37.5"),
        (HEADER + "a,Rs.50,1", "50"),
        (HEADER + 'a,"Rs. 1,25,000.5",1', "125000.5"),
        (HEADER + 'a,"INR 1,250,000.50",1', "1250000.5"),
        (HEADER + "a,0.125,1", "0.125"),
        (HEADER + 'a,"1,250",1\nb,0.125,1', "1250"),
        (HEADER + "a,1.250,1\nb,37.50,1", "1.25"),
        ("item;price;qty\na;1.250;1\nb;37,50;1", "1250"),
        ("item;price;qty\na;1\u00a0250,5;1", "1250.5"),
    ],
)
def test_prices(read, content, price):
    assert read(content)[0].price == Decimal(price)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\nitem,price\nrice,3\n", "row 2: .* no qty column"),
        ("item,price,qty,Price\n", "row 1: 'price' and 'Price' .* different headings"),
        (HEADER + "\nrice,,3", "row 3: the price is empty"),
        (HEADER + "rice,3", "row 2: the quantity is empty"),
        (HEADER + ",3,3", "row 2: the name '' is empty"),
        (HEADER + "rice,Rs. -3,3", "row 2: the price .* negative"),
        (HEADER + "rice,(3),3", "row 2: the price .* negative"),
        (HEADER + "rice,3,-3", "row 2: the quantity .* negative"),
        (HEADER + "rice,3,2.5", "row 2: the quantity .* fraction"),
        (HEADER + "rice,3,₹3", "row 2: the quantity .* money"),
        (HEADER + "rice,NaN,3", "row 2: the price 'NaN' is not a plain number"),
        (HEADER + "rice,$3,3", "row 2: .* in rupees"),
        (HEADER + "rice,?380,3", "row 2: .* ₹ lost"),
        (HEADER + "???? 5kg,380,3", "row 2: .* lost its letters"),
        (HEADER + "rice,3,8901030865278", "row 2: the quantity .* over 999,999,999"),
        (HEADER + "rice 5kg,3,3\ntea,1,1\n5 KG Rice,4,4", "row 4: .* duplicate .* row 2"),
        (HEADER + "rice,1.250,3", "row 2: .* could be 1.25 or 1250"),
        ("item;price;qty\nrice;1,250;3", "row 2: .* could be 1.25 or 1250"),
        ("item;price;qty\na;1,5;1\nb;1.5;1\nc;3;2.000", "row 4: .* could be 2 or 2000"),
        (HEADER + "rice,1,250.00,3", "row 2: the row has 4 cells"),
        ("item,price,qty,note\ntea,37,50,16,", "row 2: the row has 5 cells"),
        ('item,price,qty,note\na,1,1,"x\nb,2,2,y\n', "row 2: a quote mark"),
        ('item,price,qty,note\na,1,1,"x\nb,2,2,"y"\n', "row 2: a quote mark"),
        ('item,price,qty,note\na,1,1,"x\ny"\nb,,2,\n', "row 3: the price is empty"),
        (HEADER + "ri\x1b[2Jce,3,3", r"row 2: the name 'ri\\x1b.* control character"),
        (HEADER + "r" * 201 + ",3,3", "row 2: .* over 200 characters"),
        (HEADER + 'ghee,"2,450",6\ntea,"37,50",2', "row 2: .* could be 2.45 or 2450"),
        ("item;price;qty\nghee;2,450;6\ntea;37,50;2", "row 2: .* could be 2.45 or 2450"),
        (NOTES + "ghee 5l,2,450,6", "row 2: 2,450 could be one number"),
        (NOTES + "rice,380,14,new\nghee 5l,₹2,450.50,6", "row 3: 2,450 could be one number"),
        (NOTES + "rice,380,14,\ntea,37,50,16", "row 3: 37,50 could be one number"),
        (NOTES + "matches,1250,1,200", "row 2: 1,200 could be one number"),
        ("item,qty,price,supplier\nrice,14,380,\nghee,6,2,450", "row 3: 2,450 could be one"),
        ("item,price,qty,reorder,notes\nghee,2,450,6,3", "row 2: 2,450 could be one number"),
        (HEADER + 'rice 5kg,380,14\n",720,3\n', "row 3: .*ditto"),
        (HEADER + 'rice 5kg,380,14\n",720,3\n",80,9\n', "row 3: .*ditto"),
        (NOTES + 'a,1,1,new\nb,2,2,"\nc,3,3,"\n', "row 3: .*ditto"),
        (HEADER + 'rice 5kg,380,14\n"""",720,3\n', "row 3: .*ditto"),
        (HEADER + 'rice 5kg,380,14\n""" 10kg",720,3\n', "row 3: .*ditto"),
        (HEADER + "rice 5kg,380,14\n-do- 10kg,720,3\n", "row 3: .*ditto"),
        (HEADER + "rice 5kg,380,14\n〃,720,3\n", "row 3: .*ditto"),
        ("Item,Price ($),Qty\nrice,5,1", "row 1: .* not in rupees"),
        (CLEAN.encode() + "purée,5,1".encode("cp1252"), "row 3: .* wrong encoding"),
        (HEADER + "caf\ufffd,5,1", "row 2: .* wrong encoding"),
        (HEADER + "rice,380,5 kg", "row 2: the quantity '5 kg'"),
        (HEADER + "eggs,7,2 dozen", "row 2: the quantity '2 dozen'"),
        (HEADER + "milk,30,4\ncurd,40,6\nDairy Total,70,10", "row 4: .* total of the rows above"),
        ("Item,Purchase Price,Qty\nrice,300,1", "row 1: there is no price column .* --column"),
        ("Item,Price,Opening Stock,Sold\nrice,380,14,9", "row 1: there is no qty column"),
        ("Item,Price,Stock In,Stock Out\nrice,380,14,9", "row 1: there is no qty column"),
        (HEADER, "no items"),
        ("rice,380,14\n", "no header"),
        ("", "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (b"PK\x03\x04\x14\x00", "workbook.*CSV UTF-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not UTF-8"),
    ],
)
def test_a_bad_file_gets_the_row_and_the_cause(read, content, message):
    with pytest.raises(ShopFileError, match=r"shop\.csv.*" + message):
        read(content)


@pytest.mark.parametrize(
    "total",
    ["Total", "Sub Total", "Sub-total", "Total:", "TOTAL :", "Grand Total", "कुल", "कुल योग"],
)
def test_a_total_is_not_an_item(read, total):
    assert read(CLEAN + f"{total},1630.50,14\n") == ITEMS
    assert read(f"No.,item,price,qty\n1,rice 5kg,380,14\n{total},,380,14\n") == ITEMS[:1]


@pytest.mark.parametrize(
    "name",
    ["Colgate Total", "Total 10 shampoo", "कुल्फी", "Dove", "Do Bhai tea", "NESCAFÉ®", "555"],
)
def test_a_name_that_only_looks_odd_is_an_item(read, name):
    assert read(CLEAN + f"{name},95,3\n")[2] == Item(name, 95, 3)


def test_a_pack_named_total_may_equal_a_sum_by_chance(read):
    assert read(CLEAN + "Colgate Total 120g,95,14\n")[2].qty == 14


@pytest.mark.parametrize(
    "content",
    [
        "item,price,qty,reorder level\npen,5,100,20",
        "item,price,qty,sold\npen,5,100,20\nink,40,8,3",
        "item,price,qty,gst\npen,5,100,18",
        NOTES + "pen,5,100,blue",
        NOTES + "pen,5.0,100.0,6",
        "item;price;qty;notes\npen;5;100;6",
        HEADER + "pen,5,100 pcs",
    ],
)
def test_a_small_price_and_a_large_stock_are_two_numbers(read, content):
    assert read(content)[0] == Item("pen", 5, 100)


def test_a_bad_path_is_explained(tmp_path):
    with pytest.raises(ShopFileError, match="no such file"):
        read_shelf(tmp_path / "missing.csv")
    with pytest.raises(ShopFileError, match="is a folder"):
        read_shelf(tmp_path)


def test_the_limits(read):
    longest = CLEAN + "\n" * (MAX_LINES - 3)
    assert read(longest) == ITEMS
    with pytest.raises(ShopFileError, match="limit of 200,000 lines"):
        read(longest + "\n")
    with pytest.raises(ShopFileError, match="limit of 32,000,000"):
        read(bytes(MAX_BYTES + 1))


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.lists(st.text('01.,"-₹²१ kg\n', max_size=5), min_size=3, max_size=4)))
def test_any_rows_give_sound_items_or_a_message(read, rows):
    try:
        items = read("item;price;qty\n" + "\n".join(map(";".join, rows)))
    except ShopFileError as error:
        assert "shop.csv" in str(error)
    else:
        assert items and all(item.name and item.price >= 0 and item.qty >= 0 for item in items)
