"""Reading an answer: which products is each part of it about?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from helpers.loop.evidence import Evidence
from helpers.loop.wording import statements
from helpers.shops.outdoor.shop import Product

BREAK = re.compile(r";|,(?!\d)|\b(?:and|but|while|whereas|or|plus)\b")
ONLY_JOINS = re.compile(
    r"(?:\W|\b(?:and|or|the|both|with|id|product|tent|sleeping|bag|backpack)\b)*"
)
GOES_ON = re.compile(r"\W*(?:its?|they|both|(?:the )?(?:price|status|weight))\b")  # same subject


@dataclass
class Part:
    """A stretch of a sentence, less the names in it, and the products that it names."""

    text: str
    products: list[Product]
    lead: str = ""  # what opened its list, such as "these are in stock:"


class Reading:
    def __init__(self, catalogue: Sequence[Product], text: str, evidence: Evidence) -> None:
        self.catalogue, self.text, self.evidence = catalogue, text, evidence
        self.known: dict[str, dict[str, Any]] = {}  # what the results say, by product id
        self.bills: list[dict[str, Any]] = []
        self.topic: list[Product] = []  # the products in the latest results
        for call in evidence.calls:
            result = _exact(call.result) if isinstance(call.result, dict) else {}
            rows = [row for row in result.get("products", [result]) if "id" in row]
            ids = [row["id"] for row in rows]
            for row in rows:
                self.known.setdefault(row["id"], {"status": "in stock"}).update(row)
            if "total_dollars" in result:
                self.bills.append({**result, "ids": set(ids)})
            if any(call is each for each in evidence.recent or evidence.calls[-1:]):
                self.topic += [p for p in catalogue if p.id in ids and p not in self.topic]
        self.parts = self._split()
        self.named = {product.id for part in self.parts for product in part.products}

    def fact(self, product: Product, key: str) -> Any:
        return self.known.get(product.id, {}).get(key)

    def _split(self) -> list[Part]:
        names = re.compile("|".join(f"({_name_pattern(p)})" for p in self.catalogue))
        parts: list[Part] = []
        heading = ""
        for sentence in statements(self.text):
            here, start = [Part("", [], heading)], 0
            for match in names.finditer(sentence):
                between, start = sentence[start : match.start()], match.end()
                product = self.catalogue[(match.lastindex or 1) - 1]
                if not here[-1].products:
                    here[-1].text = between
                    here[-1].lead = between if re.search(r"\w{4}", between) else heading
                elif ONLY_JOINS.fullmatch(between) or here[-1].products == [product]:
                    here[-1].text += between  # "P001 and P007 are ...", or a name and then its id
                else:
                    cut = max((m.start() for m in BREAK.finditer(between)), default=len(between))
                    here[-1].text += between[:cut]
                    here.append(Part(between[cut:], [], here[0].lead))
                here[-1].text += "§"
                if product not in here[-1].products:
                    here[-1].products.append(product)
            here[-1].text += sentence[start:]
            if sentence.endswith(":"):
                heading = here[-1].text
            elif not here[0].products and parts and GOES_ON.match(sentence):
                here[0].products = parts[-1].products
            parts += here
        return parts


def _name_pattern(product: Product) -> str:
    """Its id, or any word of its name with any of the rest: "osprey", or "atmos 65l"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", product.name).lower()  # "Day Hiker" will do
    words = [word.replace("_", " ?") for word in re.findall(r"\w+", spaced)]
    starts = [word for word in words if re.match("[a-z]{3}", word) and word != product.category]
    more = "".join(rf"(?:[ °−-]{{0,3}}{word}\b)?" for word in words[1:])
    return rf"\b(?:{'|'.join([product.id.lower(), *starts])})\b{more}"


def _exact(value: Any) -> Any:
    """A result with its figures as Decimal, to compare with the figures in a text."""
    if isinstance(value, dict):
        return {key: _exact(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_exact(inner) for inner in value]
    return Decimal(str(value)) if isinstance(value, float) else value
