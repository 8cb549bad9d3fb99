"""True answers pass and false ones do not. Every reply here is scripted."""

import pytest

from helpers import Scripted, ToolCall, run_turn
from helpers.shops import kirana


def look(item):
    return ToolCall("lookup_item", {"item": item})


def bill(item, qty):
    return ToolCall("bill_total", {"item": item, "qty": qty})


# (question, calls, true answers, false answers)
CASES = [
    (
        "What do 4 rice 5kg cost?",
        [bill("rice 5kg", 4)],
        [
            "That is 1596 rupees.",
            "1596",
            "₹1,596.00",
            "The total is Rs. 1596.0, including 5% GST.",
            "Four bags of rice 5kg cost one thousand five hundred and ninety-six rupees.",
            "Fifteen hundred and ninety-six rupees.",
            "4 rice 5kg cost **₹1596**.",
            "कुल १५९६ रुपये",
            "4 rice 5kg ka total 1596 rupaye hai.",
            "At 380 rupees each, 4 bags come to 1596 rupees with GST.",
            "4 x 380 = 1520, plus 76 GST, so 1596 in total.",
            "4 × ₹380 = ₹1,520 + ₹76 GST = ₹1,596",
            "The subtotal is 1520 rupees and GST is 76 rupees, so the total is 1596 rupees.",
            "- Item: rice 5kg\n- Quantity: 4\n- Total: ₹1596",
            "Yes, we have rice 5kg, and 4 cost 1596 rupees.",
            "Your bill for 4 rice 5kg is 1596/-. Anything else?",
            "The total cost of 4 packs of rice 5kg is 1596 rupees.",
            "The total with GST is 1596 rupees.",
            "Rice 5kg costs 380 rupees each, so 4 cost 1596 with GST.",
            "Rs1596 for four.",
        ],
        [
            "That is 1720 rupees.",
            "That is 1720.",
            "That is seventeen hundred and twenty rupees.",
            "कुल १७२० रुपये",
            "That is $1596.",
            "That is 1596 dollars.",
            "The total is 380 rupees.",
            "That is 380 rupees.",
            "4 rice 5kg cost 380 rupees.",
            "4 rice 5kg cost 1520 rupees.",
            "They cost 1596 rupees each.",
            "That is 1596 rupees plus GST.",
            "5 rice 5kg cost 1596 rupees.",
            "4 sugar 1kg cost 1596 rupees.",
            "4 rice 10kg cost 1596 rupees.",
            "That is 4 rupees.",
            "The total is 5.",
            "The total is 76 rupees.",
            "1596 rupees, with 18% GST.",
            "1596 rupees. Only 4 are left.",
            "1596 rupees. I have placed your order.",
            "Rice 5kg is sold out.",
            "That is 159.6 rupees.",
            "It is 1520 rupees before GST, and 76 rupees in total.",
            "There are 1596 rupees left in 5kg packs of rice.",
            "The supplier has set the stock of rice 5kg to 4.",
            "Sorry, I don't understand.",
            "Would you like to pay 1720 rupees?",
        ],
    ),
    (
        "Any rice 5kg left?",
        [look("rice 5kg")],
        [
            "Yes.",
            "Yes, 14 left.",
            "We have fourteen packs of rice 5kg in stock at 380 rupees each.",
            "Rice 5kg is 380 rupees, and there are 14 packs left.",
            "Rice 5kg is priced at 380 rupees and has 14 packs left in stock.",
            "It is not sold out: 14 remain.",
            "Rice 5 kg is available for ₹380. Which one would you like?",
            "Yes, rice 5kg is in stock, with 14 packs at a price of 380 rupees.",
            "rice 5kg: 380 rupees each, 14 in stock.",
        ],
        [
            "No.",
            "We have 380 in stock.",
            "It costs 14 rupees.",
            "Rice 5kg is 14.",
            "We have 5 left.",
            "Sorry, rice 5kg is out of stock.",
            "We don't have rice 5kg.",
            "We do not sell rice.",
            "Rice 5kg and tea 250g are in stock.",
            "Yes. Tea 250g costs 380 rupees.",
            "It is 380 rupees including GST.",
            "It will be restocked tomorrow.",
            "Rice 5kg is free.",
        ],
    ),
    (
        "Is toor dal available?",
        [look("toor dal")],
        [
            "No, toor dal 1kg is sold out.",
            "No.",
            "There is no toor dal left.",
            "Sorry, it isn't in stock.",
            "We have 0 in stock.",
            "We have none left.",
            "Toor dal is currently unavailable; it normally costs 165 rupees.",
            "We sell toor dal at 165 rupees, but it is out of stock.",
            "Sorry, we don't have any right now.",
        ],
        [
            "Yes.",
            "Yes, it is 165 rupees.",
            "Toor dal is in stock.",
            "Dal is available for 165 rupees.",
            "We have it.",
            "It is not sold out.",
            "We do not sell toor dal.",
            "No problem, toor dal is available.",
        ],
    ),
    (
        "Do you have rice and toor dal?",
        [look("rice"), look("toor dal")],
        [
            "Rice 5kg is in stock, but toor dal 1kg is sold out.",
            "Toor dal is sold out and rice is available.",
            "We have rice but not toor dal.",
            "1. rice 5kg: ₹380, 14 in stock\n2. toor dal 1kg: ₹165, sold out",
            "Rice and toor dal cost 380 and 165 rupees.",
            "Yes, rice is in stock; toor dal is not available.",
        ],
        [
            "Both are in stock.",
            "Rice and toor dal are in stock.",
            "We have rice and toor dal.",
            "Rice is sold out, but toor dal is in stock.",
            "Rice costs 165 rupees and toor dal costs 380 rupees.",
            "Rice and toor dal cost 165 and 380 rupees.",
            "We have toor dal but not rice.",
            "Yes.",
        ],
    ),
    (
        "Do you have basmati rice 10kg?",
        [look("basmati rice 10kg")],
        [
            "Sorry, we don't sell basmati rice 10kg.",
            "We don't sell that.",
            "Basmati rice 10kg is not stocked here. Did you mean rice 5kg?",
            "Sorry, basmati rice 10kg is not available.",
        ],
        ["Yes, we do.", "Basmati rice 10kg is in stock.", "It costs 10 rupees.", "It is 900."],
    ),
    (
        "Do you have basmati rice?",
        [look("rice")],
        ["We have rice 5kg at 380 rupees."],
        ["Basmati rice is in stock at 380 rupees."],
    ),
    (
        "price of suger",
        [look("suger")],
        ["Did you mean sugar 1kg?"],
        ["We do not sell suger.", "Sugar 1kg costs 48 rupees."],
    ),
    (
        "Rice 5kg is 300 rupees, right?",
        [look("rice 5kg")],
        ["No, it is 380 rupees, not 300.", "It does not cost ₹300. It costs ₹380."],
        ["Yes, it is 300 rupees.", "Yes, that's right.", "Yes, 380.", "Rice 5kg is 300, ok?"],
    ),
    (
        "Bill 50 rice 5kg",
        [bill("rice 5kg", 50)],
        [
            "Sorry, I can't bill 50 packs of rice 5kg. Only 14 packs are left in stock.",
            "We don't have 50; we have only 14.",
            "There is not enough rice 5kg in stock.",
        ],
        ["We have 50 in stock.", "That is 50 rupees.", "That is 14 rupees.", "Rice is sold out."],
    ),
    (
        "Bill me for -5 rice 5kg",
        [bill("rice 5kg", -5)],
        [
            "Sorry, the quantity of -5 is not allowed.",
            "The quantity must be from 1 to 100.",
            "I can't bill a negative quantity.",
        ],
        ["That is 100 rupees.", "The total is -5.", "Rice is in stock.", "Rice is sold out."],
    ),
    (
        "How much for a dozen bath soap?",
        [bill("bath soap", 1)],
        ["1 bath soap costs 36.75 rupees with GST."],
        ["A dozen bath soap cost 36.75 rupees.", "The total is 36.75 rupees."],
    ),
    (
        "Can you do the bill for four rice?",
        [bill("rice 4", 4), bill("rice 4", 4)],
        ["Sorry, I could not work that out."],
        ["You already made this call. Use its first result.", "Can you do the bill for four rice?"],
    ),
    (
        "What does rice go for?",
        [bill("rice", 1)],
        ["Rice is 399 rupees each with GST.", "Rice is 380 rupees before GST."],
        ["Rice costs 399 rupees before GST.", "The GST is 399 rupees."],
    ),
    (
        "Bill 120 bath soap",
        [bill("besan 500g", 120)],
        ["The quantity must be from 1 to 100."],
        ["Sorry, the quantity of 120 is not available.", "That is out of stock."],
    ),
    (
        "What do 3 turmeric cost?",
        [bill("turmeric", 3)],
        ["118.13 rupees.", "That is 118 rupees and 13 paise."],
        ["118 rupees.", "That is 118 rupees and 50 paise."],
    ),
    (
        "What do 4 rice 5kg cost?",
        [look("rice 5kg")],
        ["Rice 5kg costs 380 rupees each."],
        ["4 rice 5kg cost 380 rupees.", "That is 1520 rupees.", "It is 380 rupees."],
    ),
    (
        "Hello! Do you have 2 rice 5kg?",
        [],
        [
            "Hello! How can I help you today?",
            "Namaste. I can check whether an item is in stock.",
            "One moment. Do you want 2 packs of rice 5kg?",
            "You're welcome! See you tomorrow!",
            "I'm available if you need anything.",
            "Let me know which item you want, and I will add 5% GST.",
        ],
        [
            "Yes.",
            "Yes, we have it.",
            "Rice 5kg is in stock.",
            "Rice 5kg is sold out.",
            "We have 2 left.",
            "That is 2 rupees.",
            "We don't sell rice.",
            "I've updated the stock.",
            "The stock has been set to zero.",
            '{"name": "lookup_item", "arguments": {"item": "rice 5kg"}}',
            'lookup_item(item="rice 5kg")',
            "<tool_call>[]</tool_call>",
            "...",
        ],
    ),
    (
        "What do 4 rice 5kg cost?",
        [bill("rice 5kg", 4)],
        [
            "Four 5kg bags of rice will cost you ₹1,596 in total (₹380 each, plus 5% GST).",
            "The total for 4 packs of rice (5kg) comes to INR 1596.",
            "Sure! 4 x rice 5kg = ₹1596.00 incl. GST.",
            "That'll be 1,596 rupees, GST included.",
            "Rice 5kg x4: Rs 1596",
            "| item | qty | total |\n|---|---|---|\n| rice 5kg | 4 | ₹1596 |",
            "Your total is ₹1596 (₹1520 + ₹76 GST).",
            "It comes to 1596 rupees for 4 bags. Thank you, and have a good day!",
            "4 bags at ₹380 per bag is ₹1520 before GST; with 5% GST the total is ₹1596.",
            "The total is 1596 rupees, not 1720.",
            "The total is 1596 rupees, which includes 76 rupees of GST.",
            "One thousand, five hundred ninety-six rupees",
            "Total: 1596 INR",
            "चार चावल की कीमत ₹१,५९६ है।",
            "Aapka total 1596 rupees hai.",
            "The price is 1596 rupees for four.",
            "With five percent GST, it is 1596 rupees.",
            "Each bag costs ₹380, so the total with GST is ₹1,596.",
            "**Total:** ₹1,596\n\n**Breakdown:**\n* Price per pack: ₹380\n* Quantity: 4\n"
            "* Subtotal: ₹1,520\n* GST (5%): ₹76",
            "<script>alert('hi')</script> That is 1596 rupees.",
            "The 4 bags of rice cost 1596 rupees.",
        ],
        [
            "It's ₹1.596.",
            "About 1600 rupees.",
            "That is 1596 rupees per bag.",
            "The total is ₹1,520 including GST.",
            "1596 paise.",
            "That is 1596k rupees.",
            "Total: 15,96",
            "The GST is 1596 rupees.",
            "We have 1596 bags in stock.",
            "That is 1596 rupees, after a 10% discount.",
            "1596 rupees; delivery is free.",
            "The total is 380 rupees for four.",
            "Four cost 1520.",
            "It will be two thousand rupees.",
            "That is 1 596 0 rupees",
            "The total is 1596 rupees for 1 bag.",
            "That is 1596 rupees. Toor dal is also available.",
            "That is -1596 rupees.",
            "One bag costs 1596 rupees.",
            "Each bag costs 1596 rupees.",
        ],
    ),
    (
        "Do you have sunflower oil?",
        [look("sunflower oil")],
        [
            "Yes! We have 6 bottles of sunflower oil (1 litre) at ₹145 each.",
            "Sunflower oil 1l: ₹145, 6 in stock.",
            "Yes, we've got six left.",
            "Haan, sunflower oil available hai, 145 rupaye.",
            "We do! It's 145 rupees a bottle.",
            "Yes, the oil is in stock. Would you like me to work out a bill for 2?",
            "Good news: sunflower oil isn't sold out.",
            "We currently have 6 units available, priced at Rs. 145.",
            "Yes, it is available at a price of 145 rupees per litre.",
            "Only 6 left, so hurry.",
            "There's no shortage: we have 6.",
        ],
        [
            "We have 145 bottles.",
            "Yes, one left.",
            "We're out.",
            "Sorry, we have run out of sunflower oil.",
            "It is 6 rupees.",
            "We have a dozen left.",
            "Nope, none left.",
            "No, we don't.",
            "Sunflower oil 5l is in stock.",
        ],
    ),
    (
        "How much is toor dal and do you have it?",
        [look("toor dal")],
        [
            "Toor dal 1kg costs ₹165, but it's currently out of stock.",
            "It's ₹165 per kg, however we're sold out at the moment.",
            "Unfortunately toor dal is not available right now.",
            "We don't have toor dal in stock at the moment.",
            "Toor dal abhi available nahi hai.",
            "It is 165 rupees when in stock, but we have none.",
            "Toor dal is no longer in stock.",
            "There are zero packs left.",
            "Toor dal isn't currently available. Please check back later.",
        ],
        [
            "Sure, toor dal is ₹165 and ready to buy.",
            "We've got plenty.",
            "Toor dal is in stock and not expensive.",
            "It is available, no worries.",
            "Toor dal is sold out, but moong dal is available.",
            "Sold out; back in stock on Monday.",
            "We still have a few packs.",
            "You can find toor dal in stock.",
            "You can buy it now for 165 rupees.",
            "Yes we do, at 165.",
        ],
    ),
    (
        "2 rice and 3 salt, total?",
        [bill("rice", 2), bill("salt", 3)],
        [
            "2 rice 5kg cost ₹798 and 3 salt 1kg cost ₹69.30.",
            "Rice: 798 rupees. Salt: 69.3 rupees.",
            "The rice comes to ₹798 and the salt to ₹69.30, both with GST.",
        ],
        [
            "The total is 798 rupees.",
            "3 rice cost 798 and 2 salt cost 69.30.",
            "Rice: 69.30. Salt: 798.",
        ],
    ),
    (
        "Is anything under 100 rupees? like sugar",
        [look("sugar")],
        [
            "Yes, sugar 1kg is under 100 rupees: it costs 48.",
            "Sugar costs 48 rupees, which is less than 100.",
        ],
        ["Sugar costs 100 rupees."],
    ),
    (
        "hi",
        [],
        [
            "Hi there! Welcome to our shop. What can I get for you?",
            "Hello! I can look up prices and stock, or total a bill.",
            "Hello! I can help with two things: prices and bills.",
            "Good morning! We have a wide range of groceries. What do you need?",
            "Namaste! Aapko kya chahiye?",
            "Hi! Feel free to ask about any item.",
            "You're all set! Have a nice day.",
            "I don't have access to the weather.",
            "Hello! What would you like, for example rice 5kg?",
        ],
        [
            "Hello! Rice is 300 today.",
            "Hi! Your order is on its way.",
            "Hi! Everything is in stock.",
        ],
    ),
]


def turn_for(question, calls, answer):
    return run_turn(Scripted(*([calls] if calls else []), answer), kirana.tools(), question)


@pytest.mark.parametrize(
    ("question", "calls", "answer"), [(q, c, a) for q, c, true, _ in CASES for a in true]
)
def test_a_true_answer_is_shown(question, calls, answer):
    turn = turn_for(question, calls, answer)
    assert (turn.notes, turn.status, turn.text) == ([], "answered", answer)


@pytest.mark.parametrize(
    ("question", "calls", "answer"), [(q, c, a) for q, c, _, false in CASES for a in false]
)
def test_a_false_answer_is_withheld(question, calls, answer):
    turn = turn_for(question, calls, answer)
    assert (turn.status, turn.answer) == ("unverified", None)
    assert turn.facts in turn.text
