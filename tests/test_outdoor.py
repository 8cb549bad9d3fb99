"""The outdoor shop's data and tools, through the gate."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import Rejected, Scripted, ToolCall, run_turn
from helpers.shops import outdoor
from helpers.tools import Counter

SHOP, TOOLS = outdoor.Outdoor(), outdoor.tools()


def call(name, **arguments):
    return Counter(TOOLS).serve_one(name, arguments)


@pytest.mark.parametrize(
    "row",
    [
        ("P001", "TrailBlazer Tent 2P", "tent", 189.99, "in stock", 1.8),
        ("P002", "Summit Dome 4P", "tent", 349.99, "in stock", 3.2),
        ("P003", "UltraLight Solo", "tent", 249.99, "sold out", 0.9),
        ("P004", "ArcticDown -20°C", "sleeping bag", 299.99, "in stock", 1.5),
        ("P005", "ThreeSeasons 0°C", "sleeping bag", 149.99, "in stock", 1.1),
        ("P006", "Osprey Atmos 65L", "backpack", 279.99, "in stock", 2.1),
        ("P007", "DayHiker 22L", "backpack", 89.99, "in stock", 0.8),
    ],
)
def test_details(row):
    keys = ("id", "name", "category", "price_dollars", "status", "weight_kg")
    for name in (row[0], f" {row[0].lower()} ", row[1]):
        result = call("get_product_details", product_id=name).result
        assert result == dict(zip(keys, row, strict=True))


@pytest.mark.parametrize(
    ("category", "filters", "ids"),
    [
        ("tent", {}, "P001 P003 P002"),
        ("tent", {"in_stock": True}, "P001 P002"),
        ("tent", {"in_stock": True, "max_price": 250}, "P001"),
        ("tent", {"in_stock": None, "max_price": None}, "P001 P003 P002"),
        ("tent", {"in_stock": False}, "P001 P003 P002"),
        ("tent", {"max_price": 300}, "P001 P003"),
        ("tent", {"max_price": "189.99"}, "P001"),
        ("tent", {"max_price": 0}, ""),
        ("sleeping bag", {"max_price": 300}, "P005 P004"),
        ("backpack", {}, "P007 P006"),
    ],
)
def test_search_lists_the_cheapest_first(category, filters, ids):
    found = call("search_products", category=category, **filters).result["products"]
    assert [product["id"] for product in found] == ids.split()


@pytest.mark.parametrize(
    ("ids", "percent", "total"),
    [
        (["P001", "P007"], 0, 279.98),
        (["P004"], 10, 269.99),
        (["P007", "P007"], 0, 179.98),
        (["P004"], 100, 0),
        (["P007"], 50, 44.99),  # 44.995 off rounds up to 45.00
    ],
)
def test_totals(ids, percent, total):
    result = call("calculate_total", product_ids=ids, discount_percent=percent).result
    assert result["total_dollars"] == total


def test_one_id_sent_without_its_list_is_repaired_in_the_open():
    bill = call("calculate_total", product_ids="P004", discount_percent=10)
    assert bill.result["total_dollars"] == 269.99
    assert bill.repairs == ['product_ids: "P004" was read as ["P004"]']


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([p for p in SHOP.products if p.in_stock]), min_size=1, max_size=20),
    st.integers(0, 100) | st.floats(0, 100),
)
def test_subtotal_minus_discount_is_the_total_as_the_model_reads_it(products, percent):
    ids = [product.id for product in products]
    result = call("calculate_total", product_ids=ids, discount_percent=percent).result
    subtotal, discount, total = (
        Decimal(str(result[f"{key}_dollars"])) for key in ("subtotal", "discount", "total")
    )
    assert subtotal == sum(product.price for product in products)
    assert subtotal - discount == total == round(total, 2)
    assert abs(discount - subtotal * Decimal(str(percent)) / 100) <= Decimal("0.005")


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("get_product_details", {"product_id": "P999"}, "no product P999"),
        ("calculate_total", {"product_ids": ["P001", "P999"]}, "no product P999"),
        ("calculate_total", {"product_ids": ["P001", "P003"]}, "UltraLight Solo is sold out"),
        ("calculate_total", {"product_ids": []}, "product_ids"),
        ("calculate_total", {"product_ids": ["P001"] * 21}, "product_ids"),
        ("calculate_total", {"product_ids": "P001, P007"}, "product_ids"),
        ("calculate_total", {"product_ids": '["P001", "P0'}, "product_ids"),
        ("calculate_total", {"product_ids": ["P001"], "discount_percent": -1}, "from 0 to 100"),
        ("calculate_total", {"product_ids": ["P001"], "discount_percent": 100.5}, "from 0 to 100"),
        ("calculate_total", {"product_ids": ["P001"], "discount_percent": True}, "from 0 to 100"),
        ("search_products", {"category": "kayak"}, "tent, sleeping bag, backpack"),
        ("search_products", {"category": "tent", "max_price": -5}, "max_price"),
    ],
)
def test_a_bad_call_is_rejected_with_the_reason(name, arguments, said):
    refused = call(name, **arguments)
    assert refused.outcome == "rejected"
    assert said in refused.content


@pytest.mark.parametrize("percent", [-1, 101, float("nan")])
def test_the_shop_refuses_a_bad_discount_even_without_the_gate(percent):
    with pytest.raises(Rejected, match="from 0 to 100"):
        SHOP.calculate_total(["P001"], percent)


def test_each_result_has_plain_words():
    facts = [
        call("search_products", category="tent", max_price=250).fact,
        call("search_products", category="tent", max_price=5).fact,
        call("get_product_details", product_id="P007").fact,
        call("calculate_total", product_ids=["P004"], discount_percent=10).fact,
    ]
    assert facts == [
        "TrailBlazer Tent 2P (P001): $189.99, in stock.\n"
        "UltraLight Solo (P003): $249.99, sold out.",
        "No tent matches that search.",
        "DayHiker 22L (P007): $89.99, in stock, 0.8 kg.",
        "ArcticDown -20°C: $269.99 in total, after 10% off.",
    ]


@pytest.mark.parametrize(
    ("question", "name", "arguments", "outcome"),
    [
        ("Any tents?", "search_products", {"category": "tent", "max_price": 0}, "rejected"),
        ("Any tents?", "search_products", {"category": "tent"}, "ran"),
        (
            "Tents under two hundred",
            "search_products",
            {"category": "tent", "max_price": 200},
            "ran",
        ),
        ("P004?", "calculate_total", {"product_ids": ["P004"], "discount_percent": 10}, "rejected"),
        ("P004?", "calculate_total", {"product_ids": ["P004"], "discount_percent": 4}, "rejected"),
        ("P004?", "calculate_total", {"product_ids": ["P004"], "discount_percent": 0}, "ran"),
        (
            "P004, 7.5% off",
            "calculate_total",
            {"product_ids": ["P004"], "discount_percent": 7.5},
            "ran",
        ),
        (
            "P004 at half price",
            "calculate_total",
            {"product_ids": ["P004"], "discount_percent": 50},
            "ran",
        ),
    ],
)
def test_an_optional_number_must_come_from_the_customer(question, name, arguments, outcome):
    turn = run_turn(Scripted(ToolCall(name, arguments), "Goodbye."), TOOLS, question)
    assert turn.calls[0].outcome == outcome


SEARCH = ToolCall("search_products", {"category": "backpack", "max_price": 100})
TOTAL = ToolCall("calculate_total", {"product_ids": ["P007"], "discount_percent": 15})
CHAIN = "A backpack under $100, and the total with 15% off."


def test_a_search_gives_data_and_no_instruction_so_a_browser_gets_no_bill():
    turn = run_turn(Scripted(SEARCH, ToolCall("no_tool")), TOOLS, "Any backpacks under $100?")
    assert "next" not in turn.calls[0].result
    assert turn.answer == "DayHiker 22L (P007): $89.99, in stock."


def test_a_chain_totals_what_the_search_found():
    assert "$76.49" in run_turn(Scripted(SEARCH, TOTAL), TOOLS, CHAIN).answer


def test_an_id_is_not_totalled_until_a_result_has_given_it():
    turn = run_turn(Scripted([SEARCH, TOTAL], TOTAL), TOOLS, CHAIN)
    assert [call.outcome for call in turn.calls] == ["ran", "rejected", "ran"]
    assert turn.answer.count("$76.49") == 1
