"""Which column is which: billing software's headings, columns in doubt, and GST."""

from decimal import Decimal

import pytest

from helpers.shops.shopfile import Item, ShopFileError, read_shelf

RICE = Item("rice 5kg", Decimal(380), 14)
TALLY = """\
Asha Stores,,,
Stock Summary,,,
1-Apr-26 to 30-Jun-26,,,
,Asha Stores,,
Particulars,1-Apr-26 to 30-Jun-26,,
,Closing Balance,,
,Quantity,Rate,Value
rice 5kg,14 Nos,380.00,"5,320.00"
sugar,25.000 Kgs,42.00,"1,050.00"
Grand Total,,,"6,370.00"
"""
VYAPAR = """\
Item name*,Item code,Category,HSN,Default Mrp,Sale price,Purchase price,Current stock quantity,\
Minimum stock quantity,Item Location,Tax Rate,Inclusive Of Tax,Base Unit (x),Conversion Rate (n)
rice 5kg,1001,Grains,1006,420,380,340,14,5,,GST@5%,N,BAGS,
shampoo,1002,Care,3305,199,150,120,8,2,,GST@18%,N,BOTTLES,
soap,1003,Care,3401,40,38,30,60,10,,GST@18%,Y,PIECES,
salt,1004,Grains,2501,28,25,20,40,10,,Exempted,,PACKS,
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **columns):
        (tmp_path / "shop.csv").write_text(text, encoding="utf-8")
        return read_shelf(tmp_path / "shop.csv", columns)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Item,Rate,Qty\nrice 5kg,380,14",
        "Item Name,Selling Price,Closing Stock\nrice 5kg,380,14",
        "product_name,unit_price,qty_on_hand\nrice 5kg,380,14",
        "Item #,Item Name,Price (Rs.),Qty\n7,rice 5kg,380,14",
        "S.No.,Description,Rate (₹),Stock (pcs),Stock (₹)\n1,rice 5kg,380,14,5320",
        "Item,Description,M.R.P.,Sale Price,Qty\nrice 5kg,long grain,420,380,14",
        "Item,Price,Opening Stock,Sold,Balance\nrice 5kg,380,20,6,14",
        "सामान का नाम,भाव,मात्रा\nrice 5kg,380,14",
        "Item,Cost,MRP,Qty,Godown\nrice 5kg,300,380,14,1",
        "Closing Stock\nItem,Price,Qty\nrice 5kg,380,14",
        ",Closing Stock,\nItem,Price,Qty\nrice 5kg,380,14",
        "Inventory ID,Name,Description,Unit Price,Quantity in Stock,Inventory Value,Reorder Level,"
        "Quantity in Reorder\nIN01,rice 5kg,long grain,380,14,5320,5,50",
        "Item Name,Sale Price,Purchase Price,Stock Quantity,Stock Value\n"
        "rice 5kg,₹ 380.00,₹ 340.00,14.0,4760\nTotal,,,14.0,4760",
        "Particulars,Opening Balance,,,Outwards,,,Closing Balance,,\n"
        ",Quantity,Rate,Value,Quantity,Rate,Value,Quantity,Rate,Value\n"
        "rice 5kg,20 Nos,370.00,7400.00,6 Nos,400.00,2400.00,14 Nos,380.00,5320.00",
    ],
)
def test_the_headings_that_shops_use(read, text):
    assert read(text).items == [RICE]


def test_a_tally_stock_summary(read):
    assert read(TALLY).items == [RICE, Item("sugar", 42, 25)]


def test_a_tally_stock_group_is_not_taken_for_an_item(read):
    grouped = TALLY.replace("rice 5kg", "Grains,14 Nos,380.00,5320.00\nrice 5kg")
    with pytest.raises(ShopFileError, match="row 11: .* stock groups"):
        read(grouped)


def test_a_vyapar_item_list(read):
    shelf = read(VYAPAR)
    assert shelf.items == [RICE, ("shampoo", 150, 8), ("soap", 38, 60), ("salt", 25, 40)]
    assert shelf.gst == {"rice 5kg": 5, "shampoo": 18, "soap": 0, "salt": 0}


@pytest.mark.parametrize(
    ("text", "role", "right", "wrong"),
    [
        ("Item,Qty,Unit,Price,Stock\nrice 5kg,5,kg,380,14", "qty", "Stock", "Qty"),
        ("Item,Qty,Unit Price,Price\nrice 5kg,14,380,5320", "price", "Unit Price", "Price"),
        ("Item,Rate,Stock,Closing Stock\nrice 5kg,380,20,14", "qty", "Closing Stock", "Stock"),
        ("Item,Qty,Rate,Stock as on 31 Mar\nrice 5kg,5,380,14", "qty", "Stock as on 31 Mar", "Qty"),
        ("Item,Item Name,Price,Qty\n7,rice 5kg,380,14", "item", "Item Name", "Item"),
        ("Item,Rate,MRP,Qty\nrice 5kg,340,380,14", "price", "MRP", "Rate"),
        ("Item,Price,Qty,Tax,GST %\nrice 5kg,380,14,19,5", "gst", "GST %", "Tax"),
    ],
)
def test_two_likely_columns_are_named_and_one_can_be_chosen(read, text, role, right, wrong):
    with pytest.raises(ShopFileError, match="row 1") as refusal:
        read(text)
    for heading in (right, wrong):
        assert f'--column {role}="{heading}"' in str(refusal.value)
        assert f'columns={{"{role}": "{heading}"}}' in str(refusal.value)
    assert read(text, **{role: right.upper()}).items == [RICE]


def test_serial_numbers_are_not_taken_for_names(read):
    text = "Item,Description,Price,Qty\n1,rice 5kg,380,14"
    with pytest.raises(ShopFileError, match="row 1: 'Item' holds numbers.*--column item"):
        read(text)
    assert read(text, item="Description").items == [RICE]


def test_any_heading_can_be_chosen(read):
    text = "Maal,Daam,Bacha,Kar\nrice 5kg,380,14,12"
    shelf = read(text, item="Maal", price="Daam", qty="Bacha", gst="Kar")
    assert (shelf.items, shelf.gst) == ([RICE], {"rice 5kg": 12})


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"cost": "Price"}, "'cost' cannot be chosen"),
        ({"price": "MRP"}, "no MRP column among .'Item', 'Price'"),
        ({"gst": "GST"}, "no GST column"),
        ({"qty": "Price"}, "two jobs"),
        ({"price": "Cost (USD)"}, "not in rupees"),
    ],
)
def test_a_bad_choice_is_explained(read, columns, message):
    with pytest.raises(ShopFileError, match=message):
        read("Item,Price,Qty,Cost (USD)\nrice 5kg,380,14,4", **columns)


@pytest.mark.parametrize(
    ("headings", "cells", "percent"),
    [
        ("GST %", "18", "18"),
        ("gst", "18.00", "18"),
        ("GST Rate (%)", "18 %", "18"),
        ("Tax Rate", "GST@18%", "18"),
        ("Tax Rate", "IGST@0.25%", "0.25"),
        ("GST %", "0.18", "18"),
        ("GST %", "Exempt", "0"),
        ("GST %", "0", "0"),
        ("CGST %,SGST %", "2.5,2.5", "5"),
        ("CGST Rate,SGST Rate,IGST Rate", "9%,9%,0", "18"),
        ("CGST,SGST,GST", "9,9,18", "18"),
        ("IGST %", "12", "12"),
        ("GST %,GST Amount,Cess", "18,68.40,0", "18"),
        ("GST %,Tax Type", "18,Exclusive", "18"),
        ("GST %,Amount incl. GST", "18,6277.60", "18"),
        ("GST %,Purchase Tax Inclusive,Sales Tax Inclusive", "18,Yes,No", "18"),
        ("GST %,Purchase Tax Inclusive,Sales Tax Inclusive", "18,No,Yes", "0"),
        ("GST %", "", None),
        ("Supplier GSTIN", "27AAAAA0000A1Z5", None),
    ],
)
def test_the_gst_to_add(read, headings, cells, percent):
    shelf = read(f"item,price,qty,{headings}\nrice 5kg,380,14,{cells}")
    assert shelf.items == [RICE]
    assert shelf.gst == ({"rice 5kg": Decimal(percent)} if percent else {})


@pytest.mark.parametrize(
    ("heading", "percent"),
    [("MRP", 0), ("Price (incl. GST)", 0), ("Rate with tax", 0), ("Price excl. GST", 18)],
)
def test_gst_is_never_added_twice(read, heading, percent):
    shelf = read(f"item,{heading},qty,gst\nrice 5kg,380,14,18")
    assert (shelf.items, shelf.gst) == ([RICE], {"rice 5kg": percent})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,price,qty,gst\na,1,1,18\nb,1,1,", "row 3: the GST is empty"),
        ("item,price,qty,gst\na,380,1,19", "row 2: the GST '19' is not a known rate"),
        ("item,price,qty,gst\na,100,1,₹18", "row 2: .* not a known rate"),
        ("item,price,qty,gst\na,100,1,118%", "row 2: .* not a known rate"),
        ("item,price,qty,CGST,SGST\na,100,1,9,6", "row 2: the GST '9' . '6'"),
        ("item,price,qty,CGST %\na,100,1,9", "row 1: 'CGST %' is about tax"),
        ("item,price,qty,GST Amount\na,100,1,18", "row 1: 'GST Amount' is about tax"),
        ("item,price,qty,GST (₹)\na,100,1,18", "row 1: .* is about tax"),
        ("item,price,qty,G.S.T. Amt\na,100,1,18", "row 1: .* is about tax"),
        ("item,price,qty,VAT %\na,100,1,18", "row 1: .* is about tax"),
        ("item,price,qty,Taxable\na,100,1,No", "row 1: .* is about tax"),
        ("item,price,qty,Tax Type\na,100,1,GST 18%", "row 2: .* whether GST is included"),
        ("item,price,qty,gst,cess\na,100,1,28,12", "row 2: .* cess"),
        ("item,price,qty,Inclusive of Tax\na,100,1,maybe", "row 2: .* Write Yes or No"),
        ("All prices include GST\nitem,price,qty\na,100,1", "row 2: the title .* including tax"),
    ],
)
def test_gst_in_doubt_is_refused(read, text, message):
    with pytest.raises(ShopFileError, match=message):
        read(text)
