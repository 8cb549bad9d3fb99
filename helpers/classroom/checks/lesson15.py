"""Lesson 15: tools narrowed to the ids seen so far, and a schema made fit for strict mode."""

from copy import deepcopy

from jsonschema_rs import validator_for

from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.models import Json

SEEN = [
    (["P001", "P002"], 'Return both tools, with `ids` as the "enum" in the "items" of the array.'),
    (["P007"], "Allow exactly the ids that you were given, and change nothing else."),
    ([], "With no id seen, return a list that holds only the search tool."),
]
NIGHTS, KIT = {"type": "integer", "minimum": 1, "maximum": 14}, {"type": "string"}
FIELDS = {"nights": NIGHTS, "kit": KIT, "size": {"type": "string", "enum": ["S", "L"]}}
HIRE = {"type": "object", "properties": FIELDS, "required": ["nights"]}
WHOLE = {"nights": 2, "kit": "tent", "size": "S"}
VALUES = [  # arguments, whether the strict schema allows them, and the advice
    (WHOLE, True, "Return the whole schema. Good arguments must still fit it."),
    (WHOLE | {"free": True}, False, 'Set "additionalProperties" to False.'),
    ({"nights": 2, "kit": "tent"}, False, 'List every property in "required".'),
    (WHOLE | {"kit": None}, True, 'Add "null" to the type of each optional property.'),
    (WHOLE | {"size": None}, True, "An optional property's enum needs None in it too."),
    (WHOLE | {"nights": None}, False, "A property that was required may not be null."),
    (WHOLE | {"size": "XL"}, False, "Keep each enum."),
    (WHOLE | {"kit": 7}, False, "Keep each type."),
    (WHOLE | {"nights": 20}, True, 'Leave "maximum" to the gate.'),
    (WHOLE | {"nights": -2}, True, 'Leave "minimum" to the gate.'),
]


def our_narrow(tools: list[Json], ids: list[str]) -> list[Json]:
    search, total = deepcopy(tools)
    total["function"]["parameters"]["properties"]["product_ids"]["items"]["enum"] = ids
    return [search, total] if ids else [search]


def _in_brief(tools: list[Json]) -> str:
    fields = {t["function"]["name"]: t["function"]["parameters"]["properties"] for t in tools}
    ids = fields.get("calculate_total", {}).get("product_ids")
    return " and ".join(fields) + (f", with items {ids['items']}" if ids else "")


@check("Your narrowed tools")
def try_narrow(narrow: Function, tools: list[Json]) -> Cases:
    for ids, advice in SEEN:
        given, expected = deepcopy(tools), our_narrow(tools, ids)
        got = attempt(narrow, given, list(ids))
        yours = attempt(_in_brief, got.value).value or got
        yield case(f"ids = {ids}", _in_brief(expected), yours, advice, got.value == expected)
        if given != tools:
            yield case("`tools`, afterwards", "as it was", "changed", "Change only a deepcopy.")


@check("Your strict schema")
def try_strict(make_strict: Function) -> Cases:
    made = attempt(make_strict, given := deepcopy(HIRE))
    fits = attempt(lambda: validator_for({**made.value}, offline=True).is_valid)
    if fits.error:
        yield case(str(HIRE), "a schema", made, "Return a JSON Schema, as a dictionary.", False)
        return
    for value, allowed, advice in VALUES:
        expected, yours = ("allowed" if ok else "refused" for ok in (allowed, fits.value(value)))
        yield case(f"arguments {value}", expected, yours, advice)
    if given != HIRE:
        yield case("the original, afterwards", "as it was", "changed", "Change only a deepcopy.")
