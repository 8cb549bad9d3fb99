"""The store's data and read tools, on the one gate. Every reply here is scripted."""

import pytest

from helpers import Guards, Scripted, Tool, ToolCall, run_turn
from helpers.shops import store
from helpers.tools import Counter

SKUS = ["HEADPHONES", "PHONE_CASE", "CHARGER", "TABLET"]
STORES = ["RIVERSIDE", "CENTRAL", "AIRPORT"]
STOCKED = {
    ("HEADPHONES", "RIVERSIDE"): 3,
    ("HEADPHONES", "AIRPORT"): 7,
    ("TABLET", "CENTRAL"): 5,
    ("CHARGER", "RIVERSIDE"): 40,
}
LOOK_UP = ToolCall("get_order_status", {"orderId": "ORD-482913"})


def serve(name, use_gate=True, **arguments):
    return Counter(store.tools(), use_gate=use_gate).serve_one(name, arguments)


def test_there_are_three_tools_and_none_writes():
    tools = store.tools()
    assert [(tool.name, tool.parameters["required"]) for tool in tools] == [
        ("check_inventory", ["sku", "storeId"]),
        ("find_stores_with_stock", ["sku"]),
        ("get_order_status", ["orderId"]),
    ]
    assert [field["enum"] for field in tools[0].parameters["properties"].values()] == [SKUS, STORES]
    assert not any(tool.needs_yes for tool in tools)


@pytest.mark.parametrize("sku", SKUS)
def test_every_count(sku):
    for at in STORES:
        result = serve("check_inventory", sku=sku, storeId=at).result
        assert result["available"] == STOCKED.get((sku, at), 0)
        assert result["status"] == ("in stock" if (sku, at) in STOCKED else "out of stock")
    found = serve("find_stores_with_stock", sku=sku).result["stores"]
    expected = {at: n for (each, at), n in STOCKED.items() if each == sku}
    assert {each["storeId"]: each["available"] for each in found} == expected


def test_both_orders():
    ready = serve("get_order_status", orderId="ORD-482913")
    assert ready.result == {
        "orderId": "ORD-482913",
        "status": "READY_FOR_PICKUP",
        "storeId": "RIVERSIDE",
        "shelf": "B4",
    }
    assert ready.fact == "Order ORD-482913 is ready for pickup at RIVERSIDE, shelf B4."
    coming = serve("get_order_status", orderId="ORD-500122").result
    assert coming == {
        "orderId": "ORD-500122",
        "status": "IN_TRANSIT",
        "estimatedReady": "2026-10-10",
    }


@pytest.mark.parametrize("use_gate", [True, False])
@pytest.mark.parametrize("name", ["LAPTOP", "tablet", "", None, 0, ["TABLET"], "ORD-000000"])
def test_an_unknown_name_is_an_error_and_never_a_count(name, use_gate):
    calls = [
        serve("check_inventory", use_gate, sku=name, storeId="CENTRAL"),
        serve("check_inventory", use_gate, sku="TABLET", storeId=name),
        serve("find_stores_with_stock", use_gate, sku=name),
        serve("get_order_status", use_gate, orderId=name),
    ]
    for call in calls:
        assert call.outcome == "rejected"
        assert list(call.result) in (["error"], ["refused"])


@pytest.mark.parametrize(
    "question", ["Where is my order?", "Where is ORD-500122?", "ORD-48291?", "ORD-4829130?"]
)
def test_an_order_id_that_nobody_gave_is_not_looked_up(question):
    turn = run_turn(Scripted(LOOK_UP, "It is on shelf B4."), store.tools(), question)
    assert turn.calls[0].outcome == "rejected"
    assert "B4" not in turn.text
    assert "order id" in turn.text


def test_with_the_gate_off_the_invented_id_finds_somebody_elses_order():
    model = Scripted(LOOK_UP, "It is on shelf B4.")
    assert "B4" in run_turn(model, store.tools(), "My order?", guards=Guards(gate=False)).text


@pytest.mark.parametrize("question", ["ORD-482913?", "(ord-482913)", "ORD\u2011482913."])
def test_the_case_and_the_kind_of_hyphen_in_an_id_do_not_matter(question):
    assert "shelf B4" in run_turn(Scripted(LOOK_UP), store.tools(), question).answer


@pytest.mark.parametrize("question", ["order 482913", "ord482913", "#482913."])
def test_a_person_who_gives_part_of_an_id_is_told_its_form(question):
    turn = run_turn(Scripted(LOOK_UP), store.tools(), question)
    assert turn.status == "needs_details"
    assert "ORD-" in turn.text and "B4" not in turn.text


def test_an_id_may_come_from_an_earlier_question_or_a_result():
    earlier = run_turn(Scripted("Thanks."), store.tools(), "My order is ORD-482913.")
    model = Scripted(LOOK_UP, "Shelf B4.")
    assert "B4" in run_turn(model, store.tools(), "Where is it?", history=[earlier]).answer

    mine = Tool("my_orders", "List my orders.", {"type": "object"}, lambda: ["ORD-482913"])
    model = Scripted(ToolCall("my_orders"), LOOK_UP, "Shelf B4.")
    assert run_turn(model, [*store.tools(), mine], "Where is my order?").answer


def test_an_error_that_echoes_an_id_is_no_source_for_it():
    echoed = ToolCall("get_order_status", {"orderId": "482913"})
    turn = run_turn(Scripted(echoed, LOOK_UP, "Shelf B4."), store.tools(), "Where is my order?")
    assert "482913" in turn.calls[0].content
    assert [call.outcome for call in turn.calls] == ["rejected", "rejected"]


@pytest.mark.parametrize(
    "date", ["2026-10-10", "2026-02-30", "2026-13-01", "10/10/2026", "2026-1-5", "tomorrow", ""]
)
def test_the_gate_enforces_the_date_format(date):
    schema = {"type": "object", "properties": {"date": {"type": "string", "format": "date"}}}
    seen = []
    tool = Tool("opening_hours", "Hours on a day.", schema, lambda date: seen.append(date))
    Counter([tool]).serve_one("opening_hours", {"date": date})
    assert seen == ([date] if date == "2026-10-10" else [])


@pytest.mark.parametrize("sku", ["laptop", "TABLET"])  # a forced call must pick from the enum
def test_the_customer_hears_which_products_there_are_even_if_the_model_never_says(sku):
    model = Scripted(ToolCall("find_stores_with_stock", {"sku": sku}))
    turn = run_turn(model, store.tools(), "Any laptops?")
    assert turn.answer is None
    assert ", ".join(SKUS) in turn.text


def test_an_empty_shelf_leads_on_to_the_other_stores_and_the_models_words_are_not_shown():
    here = ToolCall("check_inventory", {"sku": "HEADPHONES", "storeId": "CENTRAL"})
    elsewhere = ToolCall("find_stores_with_stock", {"sku": "HEADPHONES"})
    model = Scripted(here, elsewhere, "Riverside has 7 and Airport has 3.")
    assert run_turn(model, store.tools(), "Any headphones at Central?").answer == (
        "HEADPHONES at CENTRAL: out of stock.\n"
        "HEADPHONES: 3 at RIVERSIDE, 7 at AIRPORT, and none at any other store."
    )


def test_a_product_or_an_order_that_was_named_is_never_silently_dropped():
    question = "Where is ord-482913, and who has phone cases or a headphone?"
    stores = [ToolCall("find_stores_with_stock", {"sku": sku}) for sku in SKUS[:2]]
    turn = run_turn(Scripted(stores[0], stores[1], LOOK_UP), store.tools(), question)
    assert (turn.status, len(turn.calls)) == ("answered", 3)
    turn = run_turn(Scripted(stores, ToolCall("no_tool", {})), store.tools(), question)
    assert turn.status == "needs_details" and 'Left out: "ORD-482913"' in turn.text
