"""The kirana at the counter: searching, billing, baskets and follow-ups. Replies are scripted."""

import pytest

from helpers import Scripted, ToolCall, run_turn
from helpers.shops import kirana
from helpers.tools import Counter

SHOP = """item,price,qty,gst
butter 100g,58,9,5
white bread 400g,41,9,0
brown bread 400g,46,9,0
tomato ketchup 500g,115,4,5
red chilli powder 100g,37.50,9,5
rice 5kg,380,14,5
basmati rice 1kg,98,0,5
Maggi 2-Minute Noodles,14,99,5
7UP 750ml,40,9,18
Parle-G 250g,25,9,5
bath soap,35,32,5
agarbatti,50,30,5
""" + "".join(
    f"pen {colour},10,1,18\n" for colour in ["aqua", "blue", "cyan", "gold", "grey", "pink", "teal"]
)


@pytest.fixture
def tools(tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP, encoding="utf-8")
    return kirana.tools(tmp_path / "shop.csv")


def bill(item, qty):
    return ToolCall("bill_total", {"item": item, "qty": qty})


def look(item):
    return ToolCall("lookup_item", {"item": item})


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("ketchup", ["tomato ketchup 500g"]),
        ("Chili", ["red chilli powder 100g"]),
        ("rice", ["rice 5kg", "basmati rice 1kg"]),
        ("1 kilo rice", ["basmati rice 1kg"]),
        ("maggi packets", ["Maggi 2-Minute Noodles"]),
        ("7 up", ["7UP 750ml"]),
        ("parleg", ["Parle-G 250g"]),
        ("soaps", ["bath soap"]),
        ("tomato_ketchup_500g_bottle", ["tomato ketchup 500g"]),
        ("aagarbatee", ["agarbatti"]),
    ],
)
def test_search_by_part_of_a_name(tools, asked, found):
    result = Counter(tools).serve_one("lookup_item", {"item": asked}).result
    assert [row["item"] for row in result["matches"]] == found


@pytest.mark.parametrize("asked", ["peanut butter", "soup", "rice 10kg", "ice", "shampoo", "?"])
def test_a_miss_says_what_was_searched_for(tools, asked):
    turn = run_turn(Scripted(look(asked), "We do not sell that."), tools, f"Any {asked}")
    assert turn.status == "answered" and turn.text.startswith(f'I found nothing for "{asked}".')
    assert "rupees" not in turn.text and "sell" not in turn.text


def test_a_long_list_says_how_many_more(tools):
    text = run_turn(Scripted(look("pen")), tools, "pens?").text
    assert text.count("in stock") == 5 and "2 more" in text


@pytest.mark.parametrize(
    ("item", "qty", "said"),
    [
        ("rice 5kg", 4, "4 x rice 5kg at 380: 1596 rupees, with 5% GST."),
        ("chilli", 3, "3 x red chilli powder 100g at 37.50: 118.13 rupees, with 5% GST."),
        ("7up", 1, "1 x 7UP 750ml at 40: 47.20 rupees, with 18% GST."),
        ("white bread", 2, "2 x white bread 400g at 41: 82 rupees, with no GST added."),
        ("bread", 1, "Which one do you mean: white bread 400g or brown bread 400g?"),
        ("rice", 1, "Which one do you mean: rice 5kg or basmati rice 1kg?"),
        ("basmati", 1, "basmati rice 1kg is sold out."),
        ("ketchup", 5, "Cannot bill 5 x tomato ketchup 500g: only 4 in stock."),
    ],
)
def test_a_bill_takes_one_request(tools, item, qty, said):
    turn = run_turn(Scripted(bill(item, qty), "It is free."), tools, f"{qty} {item}")
    assert (turn.answer, turn.speaker, len(turn.replies)) == (said, "code", 1)


BASKET = [bill("butter", 2), bill("white bread", 1), bill("maggi", 3)]


@pytest.mark.parametrize(
    "question",
    [
        "2 butter, a white bread and teen maggi",
        "good morning! 2 butter 1 white bread 3 maggi. guests are coming at 6",
        "butter 2\nwhite bread 1\nmaggi 3\ntotal?",
    ],
)
def test_a_basket_gets_one_total_and_never_silently_loses_a_line(tools, question):
    whole = run_turn(Scripted(BASKET), tools, question)
    assert whole.text.endswith("Total for these 3 lines: 206.90 rupees.")
    assert len(whole.replies) == 1
    for n, dropped in enumerate(BASKET):
        rest = BASKET[:n] + BASKET[n + 1 :]
        assert run_turn(Scripted(rest, dropped), tools, question).text.endswith("206.90 rupees.")
        turn = run_turn(Scripted(rest, "That is all."), tools, question)
        assert turn.status == "needs_details"
        assert dropped.arguments["item"] in turn.text.partition("Left out")[2]


def test_a_dropped_line_that_the_shop_does_not_know_is_reported_too(tools):
    turn = run_turn(Scripted(bill("butter", 2), "Done."), tools, "2 butter and 3 shampoo")
    assert 'Left out: "3 shampoo"' in turn.text


def test_a_total_says_when_a_line_was_refused(tools):
    calls = [bill("butter", 2), bill("basmati", 1)]
    text = run_turn(Scripted(calls), tools, "2 butter, 1 basmati").text
    assert "sold out" in text and text.endswith("Total for only 2 x butter 100g: 121.80 rupees.")


def test_a_line_is_counted_once_however_it_is_named(tools):
    calls = [bill("butter", 2), bill("butter", 2), bill("Butter 100g", 2), bill("7up", 1)]
    text = run_turn(Scripted(calls), tools, "2 butter 100g and 1 7up").text
    assert text.count("butter") == 1 and text.endswith("169 rupees.")


def test_two_lines_cannot_add_up_to_more_than_the_shelf_holds(tools):
    calls = [bill("ketchup", 3), bill("ketchup", 2)]
    text = run_turn(Scripted(calls), tools, "3 ketchup and 2 more ketchup").text
    assert "No total: that makes 5 x tomato ketchup 500g" in text


def test_a_follow_up_takes_its_item_from_an_earlier_result(tools):
    first = run_turn(Scripted(look("ketchup")), tools, "Any ketchup?")
    model = Scripted(bill("tomato ketchup 500g", 4))
    assert "483 rupees" in run_turn(model, tools, "ok, 4 of those", history=[first]).answer
    assert run_turn(model, tools, "ok, 4 of those").status == "needs_details"


@pytest.mark.parametrize(
    ("question", "sent"),
    [("-3 agarbatti", 3), ("teen agarbatti", 13), ("How many agarbatti are left?", 1)],
)
def test_a_quantity_that_nobody_gave_is_not_billed(tools, question, sent):
    turn = run_turn(Scripted(bill("agarbatti", sent)), tools, question)
    assert (turn.status, turn.text) == ("needs_details", "How many packs do you want?")
    assert len(turn.replies) == 2


@pytest.mark.parametrize(
    ("item", "mended", "total"),
    [
        ("teen agarbatti", [bill("agarbatti", 3)], "157.50"),
        ("2 butter and 1 white bread", BASKET[:2], "162.80"),
    ],
)
def test_a_quantity_inside_the_name_gets_a_retry_then_a_true_line(tools, item, mended, total):
    answer = run_turn(Scripted(look(item), mended), tools, item).answer
    assert total in answer and "nothing" not in answer
    stuck = run_turn(Scripted(look(item)), tools, item)
    assert stuck.text.startswith(f'I found nothing for "{item}".') and stuck.answer is None


def test_a_false_comparison_is_never_shown(tools):
    calls, question = [look("brown bread"), look("white bread")], "brown bread or white bread?"
    turn = run_turn(Scripted("Brown bread is cheaper.", calls), tools, question)
    assert "cheaper" not in turn.text and "46 rupees" in turn.text and "41 rupees" in turn.text


@pytest.mark.parametrize(
    ("then", "status"), [(ToolCall("no_tool"), "answered"), ("Rice is free!", "unverified")]
)
def test_a_turn_with_no_call_says_what_the_assistant_can_do(tools, then, status):
    turn = run_turn(Scripted("Hello! Rice is free.", then), tools, "Hello")
    assert (turn.status, turn.text, turn.calls) == (status, tools.offer, [])


def test_adding_a_tool_keeps_what_goes_with_the_list(tools):
    model = Scripted(BASKET[:2])
    turn = run_turn(model, [] + tools + [], "2 butter, 1 white bread", system="Be kind.")
    assert model.requests[0][0]["content"] == f"{kirana.SYSTEM}\n\nBe kind."
    assert turn.text.endswith("162.80 rupees.")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("teen agarbatti aur do packet maggi de do", "3 agarbatti aur 2 packet maggi de do"),
        ("do you have soap for a teen?", "do you have soap for a teen?"),
    ],
)
def test_a_hindi_count_reaches_the_model_as_digits(tools, typed, read):
    model = Scripted("Hello.")
    assert run_turn(model, tools, typed).question == typed
    assert model.requests[0][-1]["content"] == read


def test_no_tool_is_not_the_last_word_on_a_question_that_names_a_product(tools):
    turn = run_turn(Scripted(ToolCall("no_tool"), look("ketchup")), tools, "Is ketchup available")
    assert "4 in stock" in turn.answer


@pytest.mark.parametrize(
    ("question", "left_out"),
    [("Is soap dearer than butter?", ["Is soap dearer"]), ("butter, the salted one", [])],
)
def test_what_counts_as_left_out(tools, question, left_out):
    assert run_turn(Scripted(look("butter"), "Done."), tools, question).left_out == left_out


def test_a_file_that_breaks_in_mid_chat_is_a_failed_tool(tools, tmp_path):
    (tmp_path / "shop.csv").write_text("item,price,qty\nbutter,,9\n", encoding="utf-8")
    turn = run_turn(Scripted(bill("butter", 2)), tools, "do butter")
    assert turn.status == "tool_failed" and "rupees" not in turn.text
    assert "row 2" in str(turn.calls[0].error)


@pytest.mark.parametrize(
    ("question", "ruled_out"),
    [
        ("7 butter, do soap and 3 maggi please", {"no_tool", "lookup_item"}),
        ("2 butter, and is there ketchup?", {"no_tool"}),
        ("how much is 7up", {"no_tool"}),
        ("hello, see you at 6", set()),
    ],
)
def test_what_a_question_rules_out(tools, question, ruled_out):
    assert tools.rules_out(question) == ruled_out


def after_four_rice(tools, message, *calls):
    first = run_turn(Scripted(bill("rice", 4)), tools, "bill 4 rice")
    return run_turn(Scripted(list(calls), ToolCall("no_tool")), tools, message, history=[first])


@pytest.mark.parametrize(
    "message",
    ["sorry, change that to 5", "make it five", "make the rice 5", "paanch kar do", "add 2 more"],
)
def test_a_quantity_that_was_replaced_is_not_billed(tools, message):
    turn = after_four_rice(tools, message, bill("rice 5kg", 4))
    assert turn.text == "How many packs of rice 5kg do you mean?"


@pytest.mark.parametrize(
    ("message", "calls", "total"),
    [
        ("sorry, change that to 5", [bill("rice 5kg", 5)], "1995"),
        ("do the same for butter", [bill("butter", 4)], "243.60"),
        ("and the same for 7up", [bill("7up", 4)], "188.80"),
        ("now the brown one, same number of bread", [bill("brown bread", 4)], "184"),
        ("and 2 butter", [bill("rice 5kg", 4), bill("butter", 2)], "1717.80"),
    ],
)
def test_an_earlier_quantity_stands_until_it_is_replaced(tools, message, calls, total):
    turn = after_four_rice(tools, message, *calls)
    assert turn.status == "answered" and f"{total} rupees" in turn.text


def test_a_count_that_was_replaced_is_not_proposed(tools, tmp_path):
    tools = kirana.tools(tmp_path / "shop.csv", writes=True)
    twenty = ("update_stock", {"item": "butter", "new_qty": 20})
    first = run_turn(Scripted(ToolCall(*twenty)), tools, "set butter to 20")
    turn = run_turn(Scripted(ToolCall(*twenty)), tools, "no, make it 25", history=[first])
    assert first.proposals and not turn.proposals
    assert turn.text.startswith("How many packs of butter 100g do you mean?")
