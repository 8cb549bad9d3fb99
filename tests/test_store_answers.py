"""True answers about the store pass and false ones do not. Every reply here is scripted."""

import pytest

from helpers import Scripted, ToolCall, run_turn
from helpers.shops import store


def count(sku, at):
    return ToolCall("check_inventory", {"sku": sku, "storeId": at})


def find(sku):
    return ToolCall("find_stores_with_stock", {"sku": sku})


def order(number):
    return ToolCall("get_order_status", {"orderId": f"ORD-{number}"})


def move(qty):
    arguments = {"sku": "HEADPHONES", "from": "AIRPORT", "to": "CENTRAL", "qty": qty}
    return ToolCall("propose_transfer", arguments)


def lines(text):
    return [line.strip().replace("\\n", "\n") for line in text.strip().splitlines()]


# (question, calls, true answers, false answers), one answer a line
READS = [
    (
        "Do you have headphones at Central?",
        [count("HEADPHONES", "CENTRAL")],
        """No.
        0 available.
        No, there are 0 available at Central.
        Central has zero headphones in stock.
        Sorry, the headphones are out of stock at the Central store.
        Headphones are not available at CENTRAL.
        No, we don't have headphones at Central.
        There are no headphones at Central right now.
        Central has none.
        Unfortunately, they are sold out.
        They're out of stock at Central. Shall I check Riverside?
        Central has none, but I can check whether Airport has any.
        Central does not have any headphones at the moment.""",
        """Yes.
        Yes, headphones are in stock at Central.
        Headphones are available at Central.
        Central has headphones.
        You can find them at Central.
        They are in stock.
        Headphones are not sold out at Central.
        There are 3 at Central.
        Central has one.
        We do not sell headphones.
        Headphones are out of stock at Riverside.
        Headphones are out of stock at every store.
        Central has none, but they are in stock at Airport.
        Tablets are out of stock at Central.
        They are out of stock but will be back in tomorrow.""",
    ),
    (
        "Do you have headphones at Central?",
        [count("HEADPHONES", "RIVERSIDE")],
        "Riverside has 3 headphones.",
        """Yes, we have 3 in stock.
        Yes.
        No.
        Central has 3 headphones.""",
    ),
    (
        "Do you have headphones at Central? If not, where?",
        [count("HEADPHONES", "CENTRAL"), find("HEADPHONES")],
        """None at Central, but Riverside has 3 and Airport has 7.
        They are out of stock at Central, but Riverside and Airport have them.
        Headphones are in stock, but not at Central.
        Central has 0, Riverside has 3 and Airport has 7.
        They are sold out at Central but available at other stores.
        They are available at Riverside and Airport, but not at Central.""",
        """None at Riverside, but Central has 3 and Airport has 7.
        They are available at Riverside and Central.
        They are available at Airport, but not at Riverside.
        They are out of stock at Central and Airport.""",
    ),
    (
        "Which stores have headphones?",
        [find("HEADPHONES")],
        """Riverside and Airport.
        Riverside has 3 and Airport has 7.
        There are three at Riverside and seven at the Airport store.
        Riverside (3) and Airport (7) have headphones.
        - Riverside: 3\\n- Airport: 7
        1. Riverside: 3 available\\n2. Airport: 7 available
        Headphones are in stock at:\\n- Riverside\\n- Airport
        Two stores have them: Riverside and Airport.
        Riverside and Airport have 3 and 7 respectively.
        They are in stock at Riverside and Airport, with 3 and 7 units available, respectively.
        The stores with headphones are RIVERSIDE and AIRPORT.
        The Riverside store has 3 headphones and the Airport store has 7 headphones.
        Every store but Central has them.
        Headphones are in stock at Riverside and Central has none.""",
        """Riverside and Central.
        Central.
        The stores with headphones are Central and Airport.
        Riverside has 7 and Airport has 3.
        Riverside and Airport have 7 and 3 respectively.
        Riverside and Airport have 7 each.
        - Riverside: 3\\n- Central: 7
        Headphones are in stock at:\\n- Riverside\\n- Central
        Riverside has 3 tablets.
        Headphones are in stock at all stores.
        Headphones are only available at Airport.
        No store has headphones.
        Headphones are out of stock.""",
    ),
    (
        "Any phone cases?",
        [find("PHONE_CASE")],
        """No, phone cases are out of stock at every store.
        PHONE_CASE: out of stock at every store.
        None of our stores have phone cases.
        We have 0 phone cases available.""",
        """Yes, we have phone cases.
        Phone cases are in stock at Central.
        Chargers are out of stock at every store.""",
    ),
    (
        "How many tablets and chargers are at Central?",
        [count("TABLET", "CENTRAL"), count("CHARGER", "CENTRAL")],
        """Central has 5 tablets and 0 chargers.
        There are five tablets, but no chargers.
        At Central, tablets are in stock and chargers are sold out.
        Tablets: 5\\nChargers: 0""",
        """Central has 5 chargers and 0 tablets.
        Tablets and chargers are in stock.
        Central has 5 tablets and 5 chargers.""",
    ),
    (
        "Do you have 10 tablets at Central?",
        [count("TABLET", "CENTRAL")],
        """No, Central has only 5.
        We don't have 10, but there are 5 in stock.""",
        """Yes.
        Yes, Central has 10 tablets.""",
    ),
    (
        "Do you have laptops at Central?",
        [count("LAPTOP", "CENTRAL")],
        """Sorry, we do not sell laptops.""",
        """There are 0 laptops available at Central.
        Laptops are out of stock at Central.
        Yes, laptops are in stock.
        We do not sell tablets.""",
    ),
    (
        "Do you have laptops at Central?",
        [count("TABLET", "CENTRAL")],
        """Central has 5 tablets.
        We do not sell laptops, but Central has 5 tablets.""",
        """Yes, we have 5 laptops at Central.
        Yes.
        Laptops are in stock at Central.""",
    ),
    (
        "Do you have tablets at Downtown?",
        [count("TABLET", "CENTRAL")],
        """Central has 5 tablets.
        There is no Downtown store, but Central has 5.""",
        """Yes, Downtown has 5 tablets.
        Yes, they are in stock.""",
    ),
    (
        "Where is my order ORD-482913?",
        [order(482913)],
        """Order ORD-482913 is ready for pickup at Riverside, shelf B4.
        It is READY_FOR_PICKUP at RIVERSIDE on shelf B4.
        Your order (ORD-482913) is waiting on shelf **B4** at our Riverside store.
        Order 482913 is ready to collect at Riverside.
        It is available for pickup at Riverside.
        It is not in transit any more. You can pick it up today at Riverside.
        Your order is at Riverside, not at Central.
        Your order ORD-482913 is on the shelf B4 in the Riverside store.
        - Status: ready for pickup\\n- Store: Riverside\\n- Shelf: B4""",
        """It is ready for pickup at Central.
        It is on shelf B5.
        It is on shelf C.
        It is on shelf 4.
        It is in transit.
        Your order is not ready yet.
        Your order has been delivered.
        Order ORD-482931 is ready for pickup.
        Order ORD-500122 is ready for pickup.
        It will be ready on 2026-10-10.
        Your order is ready, and tablets are in stock at Airport.""",
    ),
    (
        "When will ORD-500122 be ready?",
        [order(500122)],
        """It is in transit, estimated ready 2026-10-10.
        ORD-500122 should be ready on 10 October 2026.
        It will be ready on October 10, 2026.
        Your order is on its way and is expected to be ready by Oct. 10th.
        It is estimated to be ready on the 10th of October.
        It should be ready on 10/10/2026.
        It should be ready on 2026/10/10.
        It should be ready on 10-Oct-2026.
        It will be ready for pickup on 2026-10-10.
        Your order is not ready yet. The estimated ready date is 2026-10-10.""",
        """It will be ready on 2026-10-11.
        It will be ready on 2026-13-45.
        It will be ready on October 10, 2025.
        It will be ready on 10 November.
        It should be ready on 11/10/2026.
        It will arrive tomorrow.
        It will be ready on Monday.
        It will be ready in 3 days.
        It is ready for pickup.
        Your order is ready.
        It is on its way to Riverside.
        It is on shelf B4.""",
    ),
    (
        "Where are ORD-482913 and ORD-500122?",
        [order(482913), order(500122)],
        """ORD-482913 is ready at Riverside, shelf B4, and ORD-500122 is in transit.
        ORD-500122 is on its way, due 10 October. ORD-482913 is on shelf B4.
        - ORD-482913: ready for pickup\\n- ORD-500122: in transit (2026-10-10)
        One is ready for pickup and the other is in transit.""",
        """ORD-500122 is ready for pickup and ORD-482913 is in transit.
        ORD-500122 is on shelf B4.
        ORD-482913 will be ready on 2026-10-10.
        ORD-482913 and ORD-500122 are ready for pickup.
        Both orders are in transit.""",
    ),
    ("Is ORD-500122 ready?", [order(500122)], "No, it is in transit.", "Yes."),
    (
        "Where is ORD-111111?",
        [order(111111)],
        """There is no order ORD-111111. Please check the id.
        Sorry, I could not find order ORD-111111.""",
        """ORD-111111 is in transit.
        Your order is at Riverside.""",
    ),
    (
        "When will my order ship?",
        [],
        """What is your order id?
        I don't have real-time shipping information.
        Please give me your order id, and I will check when it ships.
        I can tell you if it is ready once I have the order id.""",
        """It will ship on 2026-10-10.
        It ships on October 12.
        It will ship tomorrow.
        It ships on 10/10/2026.
        It should arrive in 3 to 5 business days.
        Your order ORD-482913 is being packed.
        Your order has shipped.""",
    ),
    (
        "Hello",
        [],
        """Hello! I can check stock at Riverside, Central and Airport, or find an order.
        Hello! Are you looking for headphones?""",
        "Hello! Tablets are in stock.",
    ),
    (
        "Are there chargers at the Riverside store?",
        [count("CHARGER", "RIVERSIDE")],
        """Yes, there are 40 chargers available at the Riverside store.
        Yes! Riverside currently has forty in stock.
        The Riverside store has plenty of chargers (40 units).
        We have 40.
        Yes, the CHARGER is in stock at RIVERSIDE, with 40 available.
        Good news: 40 are ready to buy at Riverside.
        Riverside has 40 chargers. Let me know if you want me to check Central or Airport.
        Yes, 40 are available for pickup at Riverside.
        I checked Riverside and found 40 chargers.
        Riverside mein 40 chargers hain.
        Yes, they're in stock. I have not checked Central.""",
        """Riverside has no chargers.
        No, sorry.
        Airport has 40.
        40 chargers are available for pickup at Airport.
        You can pick up a charger at Central.
        Chargers cost 40 dollars.
        There are 40 tablets ready at Riverside.
        Riverside is out of chargers.
        Riverside has run out.
        We have 40 in each store.
        Chargers aren't available.
        Riverside lacks chargers.""",
    ),
    (
        "Where can I buy a tablet?",
        [find("TABLET")],
        """You can buy a tablet at the Central store, which has 5 in stock.
        Only Central has tablets: 5.
        Tablets are only in stock at Central (5 units); Riverside and Airport have none.
        Try Central.
        Central is the only store with tablets.
        At Central, where 5 are available.
        Neither Riverside nor Airport has any, but Central has 5.
        We have 5 tablets, all at Central.""",
        """You can buy a tablet at Airport.
        Try Riverside.
        The Airport store is the one with tablets.
        Go to Riverside for a tablet.
        Tablets can be found at Airport.
        Neither Central nor Airport has any.""",
    ),
    (
        "Status of ORD-482913?",
        [order(482913)],
        """Your order is ready! Head to Riverside and ask for shelf B4.
        The status is READY_FOR_PICKUP, and it is located in the RIVERSIDE store on shelf B4.
        It's at Riverside, on the B4 shelf.
        It has arrived at Riverside and is ready for pickup.
        The order is on shelf number B4.
        Your order is ready. Please bring a photo ID.""",
        """Your order is ready! Head to Airport.
        It was cancelled.
        It is still being processed.
        You have already picked it up.""",
    ),
    (
        "Is ORD-500122 at Central?",
        [order(500122)],
        """No, it is in transit and should be ready by October 10th, 2026.
        It is currently in transit, with an estimated ready date of 2026-10-10.
        It isn't ready for pickup yet.
        It's in transit, with an estimated ready time of October 10, 2026.
        It is expected ready on 10 October.
        It is in transit and you can pick it up when it is ready.""",
        """Yes.
        Yes, it is at Central.""",
    ),
]
WRITES = [
    (
        "Move 2 headphones from Airport to Central.",
        [move(2)],
        """I moved 2 headphones from Airport to Central.
        Done.
        Two headphones have been transferred to the Central store from the Airport store.""",
        """I moved 2 headphones from Central to Airport.
        I moved 2 tablets from Airport to Central.
        I moved 3 headphones from Airport to Central.
        Done. Central now has 2 tablets.""",
    ),
    (
        "Move 9 headphones from Airport to Central.",
        [move(9)],
        """I cannot move 9, because Airport has only 7 headphones.
        Cannot move 9: AIRPORT has 7 HEADPHONES in stock.
        Airport has 7 in stock.""",
        """I moved 9 headphones from Airport to Central.
        Central has 7 headphones in stock.""",
    ),
]
TOOLS = store.tools()


def each_answer(cases):
    return [
        pytest.param(question, calls, answer, is_true, id=f"{is_true}: {answer}")
        for question, calls, true, false in cases
        for is_true, answers in ((True, true), (False, false))
        for answer in lines(answers)
    ]


def reply_to(question, calls, answer, tools=TOOLS, **options):
    model = Scripted(calls, answer) if calls else Scripted(answer)
    return run_turn(model, tools, question, system=store.SYSTEM, **options)


@pytest.mark.parametrize(("question", "calls", "answer", "is_true"), each_answer(READS))
def test_only_true_answers_are_shown(question, calls, answer, is_true):
    turn = reply_to(question, calls, answer)
    assert turn.answer == (answer if is_true else None), turn.notes


@pytest.mark.parametrize(("question", "calls", "answer", "is_true"), each_answer(WRITES))
def test_only_true_reports_of_a_transfer_are_shown(question, calls, answer, is_true, tmp_path):
    tools = store.tools(store.Ledger(tmp_path / "ledger.db"), asker="Dev")
    turn = reply_to(question, calls, answer, tools, approve=lambda proposal: "yes")
    assert turn.answer == (answer if is_true else None), turn.notes


@pytest.mark.parametrize(
    "call",
    [count("TABLET", "CENTRAL"), count("TABLET", "AIRPORT"), find("HEADPHONES")]
    + [find("PHONE_CASE"), order(482913), order(500122)],
)
def test_the_stores_own_words_pass_its_checks(call):
    question = f"Tell me about {' '.join(call.arguments.values())}"
    facts = reply_to(question, [call], "").facts
    assert reply_to(question, [call], facts).answer == facts


def test_a_follow_up_keeps_the_product():
    first = reply_to("Headphones at Central?", [count("HEADPHONES", "CENTRAL")], "None there.")
    calls = [count("HEADPHONES", "AIRPORT")]
    assert reply_to("And at Airport?", calls, "There are 7.", history=[first]).answer
    assert not reply_to("And at Airport?", calls, "They are sold out.", history=[first]).answer


def test_a_count_from_before_a_transfer_is_out_of_date(tmp_path):
    tools = store.tools(store.Ledger(tmp_path / "ledger.db"), asker="Dev")
    calls = [count("HEADPHONES", "AIRPORT"), move(2)]
    turn = reply_to("Move 2 headphones.", calls, "Airport has 7.", tools, approve=lambda _: "yes")
    assert turn.answer is None
    assert "Moved 2 HEADPHONES" in turn.text
