"""True answers about the outdoor shop are shown, and false ones are not."""

import pytest

from helpers import Scripted, ToolCall, run_turn
from helpers.shops import outdoor

TOOLS = outdoor.tools()


def search(category, **filters):
    return ToolCall("search_products", {"category": category, **filters})


def total(*ids, **discount):
    return ToolCall("calculate_total", {"product_ids": list(ids), **discount})


def details(product_id):
    return ToolCall("get_product_details", {"product_id": product_id})


# Each scene: the question, the calls, true answers, false answers.
SCENES = [
    (
        "Which tents are in stock under $250?",
        [search("tent", max_price=250, in_stock=True)],
        [
            "The TrailBlazer Tent 2P is in stock for $189.99.",
            "We have one tent under $250: the TrailBlazer Tent 2P (P001), at $189.99.",
            "The only tent in stock under $250 is the TrailBlazer Tent 2P.",
            "Yes! **TrailBlazer Tent 2P** costs 189.99 dollars and is available.",
            "There is 1 tent in stock under 250 dollars. It is the TrailBlazer, at USD 189.99.",
            "P001 fits your $250 budget.",
            "We don't have any tents under $250 besides the TrailBlazer.",
            "The TrailBlazer is available; no other tents are in stock under $250.",
            "The TrailBlazer is a 2-person tent and costs $189.99.",
        ],
        [
            "The TrailBlazer Tent 2P costs $250.",
            "The TrailBlazer Tent 2P costs ₹189.99.",
            "The TrailBlazer Tent 2P costs 189.99 rupees.",
            "The TrailBlazer Tent 2P is sold out.",
            "The UltraLight Solo is in stock for $189.99.",
            "We have no tents in stock under $250.",
            "We have two tents under $250.",
            "The TrailBlazer Tent 2P has 2 left.",
            "The TrailBlazer Tent 2P weighs 2 kg.",
            "The TrailBlazer Tent 2P costs $2.",
        ],
    ),
    (
        "What tents do you have? I hope to spend under $250.",
        [search("tent")],
        [
            "We have three tents, and two are in stock.",
            "Two tents are in stock: TrailBlazer Tent 2P and Summit Dome 4P.",
            "1. TrailBlazer Tent 2P - $189.99 (in stock)\n2. Summit Dome 4P - $349.99 (in stock)\n"
            "3. UltraLight Solo - $249.99 (sold out)",
            "In stock:\n- P001, $189.99\n- P002, $349.99\nSold out:\n- P003, $249.99",
            "P001 and P002 cost $189.99 and $349.99, but P003 is out of stock.",
            "It is $189.99 for the TrailBlazer and $349.99 for the Summit Dome.",
            "We have the UltraLight Solo at $249.99, but it is sold out.",
            "The UltraLight Solo is not available. The TrailBlazer Tent 2P is.",
            "The TrailBlazer is under $250, while the Summit Dome is over $250.",
            "Our tents range from $189.99 to $349.99.",
            "The tents are TrailBlazer Tent 2P, Summit Dome 4P, and UltraLight Solo.",
            "One tent is sold out.",
            "Our tents cost $189.99 - $349.99.",
            "All are in stock except the UltraLight Solo.",
            "Two are under $250: the TrailBlazer and the UltraLight, though the Solo is sold out.",
            "**UltraLight Solo**\n- Price: $249.99\n- Status: sold out",
        ],
        [
            "The TrailBlazer Tent 2P costs $349.99.",
            "P001 and P002 cost $349.99 and $189.99.",
            "The Summit Dome 4P is 189.99.",
            "P001 and P002 cost $189.99.",
            "The UltraLight Solo is in stock.",
            "We have the UltraLight Solo.",
            "The UltraLight Solo costs $249.99. It is available now.",
            "The tents in stock are P001 ($189.99) and P003 ($249.99).",
            "P003 ($249.99) and P001 ($189.99) are in stock.",
            "These are in stock:\n- TrailBlazer Tent 2P: $189.99\n- UltraLight Solo: $249.99",
            "Three tents are in stock.",
            "**UltraLight Solo**\n- Status: in stock",
            "The Ultra Light is a fine tent. The price is $189.99.",
            "The Solo is in stock.",
            "All our tents are in stock.",
            "The Summit Dome 4P is under $250.",
            "The tents under $250 are P001 at $189.99 and P002 at $349.99.",
        ],
    ),
    (
        "Show me tents and sleeping bags under $300.",
        [search("tent", max_price=300), search("sleeping bag", max_price=300)],
        [
            "The ArcticDown -20°C is $299.99 and the ThreeSeasons 0°C is $149.99.",
            "The ArcticDown −20 °C is in stock, and so is the ThreeSeasons 0°C.",
            "The ThreeSeasons 0°C is in stock.",
            "The ThreeSeasons 0 °C sleeping bag is available for $149.99.",
            "I found two tents and two sleeping bags under $300.",
            "I found four products under $300.",
            "The -20°C bag costs $299.99.",
            "Tents: TrailBlazer Tent 2P ($189.99), UltraLight Solo ($249.99, sold out). "
            "Sleeping bags: ArcticDown -20°C ($299.99), ThreeSeasons 0°C ($149.99).",
        ],
        [
            "The ArcticDown -20°C is $149.99.",
            "The ThreeSeasons 0°C is sold out.",
            "The ArcticDown is rated to -30°C.",
            "We have the TrailBlazer Tent 2P, UltraLight Solo and ArcticDown -20°C in stock.",
            "The TrailBlazer and the ThreeSeasons total $299.99.",
        ],
    ),
    (
        "What is P004 with 10% off?",
        [total("P004", discount_percent=10)],
        [
            "With 10% off, the ArcticDown -20°C costs $269.99.",
            "The total cost of P004 with a 10% discount is $269.99.",
            "P004 is $269.99, down from $299.99.",
            "The subtotal is $299.99, the discount is $30.00, and the total is $269.99.",
            "It was $299.99. You save $30 and pay $269.99.",
            "The ArcticDown costs $299.99, so after ten percent off it is $269.99.",
            "That is $30 off, for a total of $269.99.",
            "The price after the discount is $269.99.",
            "$299.99 - $30.00 = $269.99",
            "Subtotal: $299.99\nDiscount (10%): -$30.00\nTotal: $269.99",
        ],
        [
            "The total is $299.99.",
            "P004 costs $299.99.",
            "With 10% off, P004 is $299.99.",
            "The total is $30.",
            "The total is $270.",
            "You save $269.99.",
            "With 20% off, it costs $269.99.",
            "The ThreeSeasons 0°C costs $269.99.",
            "The total is $299.99, down from $269.99.",
            "The total is Rs. 269.99.",
            "P004 costs $10.",
        ],
    ),
    (
        "What do P001 and P007 cost together?",
        [total("P001", "P007")],
        [
            "The total for P001 and P007 is $279.98.",
            "The TrailBlazer Tent 2P and the DayHiker 22L cost $279.98.",
            "P001 is $189.99 and P007 is $89.99, for a total of $279.98.",
            "The two items come to $279.98, with no discount.",
            "The tent and the DayHiker 22L are $279.98 together.",
            "The total is $279.98 ($189.99 + $89.99).",
        ],
        [
            "The total is $189.99.",
            "P001 costs $279.98.",
            "The total for P001 is $279.98.",
            "The total for P001 and P006 is $279.98.",
            "P001 is $89.99 and P007 is $189.99.",
        ],
    ),
    (
        "What is P007 with 15% off?",
        [total("P007", discount_percent=0)],
        ["The DayHiker 22L is $89.99 before any discount."],
        ["The total cost of the DayHiker 22L backpack is $89.99."],
    ),
    (
        "How heavy are P006 and P007?",
        [details("P006"), details("P007")],
        [
            "The Osprey Atmos 65L weighs 2.1 kg and the DayHiker 22L weighs 0.8kg.",
            "P006 and P007 weigh 2.1 and 0.8 kg.",
            "The Osprey holds 65 litres, weighs 2.1 kilograms and costs $279.99.",
        ],
        [
            "The Osprey Atmos 65L weighs 0.8 kg.",
            "The Osprey weighs 2.1 lbs.",
            "The DayHiker 22L costs $22.",
            "The DayHiker 22L costs $0.80.",
        ],
    ),
    (
        "Any backpacks under $50?",
        [search("backpack", max_price=50)],
        ["Sorry, we have no backpacks under $50.", "There are no backpacks available under $50."],
        ["Yes, we have backpacks under $50.", "The DayHiker 22L is under $50."],
    ),
    (
        "Total for P003, please.",
        [total("P003")],
        ["Sorry, the UltraLight Solo is sold out.", "P003 is not in stock."],
        ["The UltraLight Solo is in stock.", "The total is $249.99."],
    ),
    (
        "P004 with 150% off, and what is P999?",
        [total("P004", discount_percent=150), details("P999")],
        [
            "There is no product P999.",
            "The discount must be from 0 to 100 percent.",
            "I cannot apply a 150% discount.",
        ],
        [
            "P999 is in stock.",
            "P004 is free.",
            "The total is $0.",
            "You get 150% off.",
            "You get 100% off.",
        ],
    ),
]


def cases(column):
    return [pytest.param(*scene[:2], text, id=text) for scene in SCENES for text in scene[column]]


@pytest.mark.parametrize(("question", "calls", "answer"), cases(2))
def test_a_true_answer_is_shown(question, calls, answer):
    turn = run_turn(Scripted(calls, answer), TOOLS, question)
    assert turn.answer == answer, turn.notes[0].problem


@pytest.mark.parametrize(("question", "calls", "answer"), cases(3))
def test_a_false_answer_is_withheld_and_the_facts_are_shown(question, calls, answer):
    turn = run_turn(Scripted(calls, answer), TOOLS, question)
    assert (turn.status, turn.answer) == ("unverified", None)
    assert turn.facts and turn.facts in turn.text
