"""The kirana's results as a customer reads them. Each sentence is true whatever was asked."""

from collections import Counter
from decimal import Decimal

from helpers.shops.kirana.shop import Kirana, Result
from helpers.shops.money import written
from helpers.tools import Call


def describe_lookup(result: Result) -> str:
    lines = [
        f"{row['item']}: {written(row['price_rupees'])} rupees each, "
        + (f"{row['packs_left']} in stock." if row["packs_left"] else "sold out.")
        for row in result["matches"]
    ]
    if "more" in result:
        lines.append(f"There are {result['more']} more. Give more of the name to see them.")
    return "\n".join(lines)


def describe_bill(result: Result) -> str:
    price, total = written(result["price_rupees"]), written(result["total_rupees"])
    gst = f"{result['gst_percent']}% GST" if result["gst_percent"] else "no GST added"
    return f"{result['qty']} x {result['item']} at {price}: {total} rupees, with {gst}."


def describe_update(result: Result) -> str:
    return f"Stock of {result['item']} changed from {result['old_qty']} to {result['new_qty']}."


def basket_total(shop: Kirana, calls: list[Call]) -> str:
    """One total for several bills. The same line counts once, however the model named the item."""
    bills = [call for call in calls if call.name == "bill_total"]
    lines = list({call.fact: call.result for call in bills if call.outcome == "ran"}.values())
    wanted: Counter[str] = Counter()
    for line in lines:
        wanted[line["item"]] += line["qty"]
    for name, qty in wanted.items():
        row = shop.shelf().find(name) if len(wanted) < len(lines) else None
        if row and qty > row.qty:
            return f"No total: that makes {qty} x {name}, and there are only {row.qty} in stock."
    refused = [call for call in bills if call.outcome != "ran"]
    if not lines or len(lines) + len(refused) < 2:
        return ""
    total = written(sum(Decimal(str(line["total_rupees"])) for line in lines))
    if refused:
        billed = " and ".join(f"{line['qty']} x {line['item']}" for line in lines)
        return f"Total for only {billed}: {total} rupees."
    return f"Total for these {len(lines)} lines: {total} rupees."
