"""Lesson 01: the learner's schema for `bill_total`."""

from collections.abc import Iterator

import jsonschema_rs

from helpers.classroom.exercises.verdicts import Case, Function, attempt, check

JAM = {"item": "jam"}
TRIALS = [  # arguments, whether they should fit, and what to try if the schema disagrees
    ({**JAM, "qty": 1}, True, 'Name the properties "item" and "qty", and allow a qty of 1.'),
    ({**JAM, "qty": 0}, False, 'Give qty a "minimum".'),
    ({**JAM, "qty": 100}, True, "Allow a qty of 100."),
    ({**JAM, "qty": 101}, False, 'Give qty a "maximum".'),
    ({**JAM, "qty": 2.5}, False, 'A whole number has the type "integer".'),
    ({**JAM, "qty": "2"}, False, 'A whole number has the type "integer".'),
    ({"item": 7, "qty": 2}, False, 'Give item the type "string".'),
    (JAM, False, 'List both names in "required".'),
    ({"qty": 2}, False, 'List both names in "required".'),
    ({**JAM, "qty": 2, "discount": 50}, False, 'Set "additionalProperties" to False.'),
    ("jam", False, 'Give the whole schema the type "object".'),
]
SAID = {True: "fits", False: "does not fit"}


@check("Your schema")
def check_schema(bill_schema: Function) -> Iterator[Case]:
    schema = attempt(bill_schema)
    if not isinstance(schema.value, dict):
        yield Case("bill_schema()", "a dictionary", str(schema), "Return the schema.")
        return
    made = attempt(lambda: jsonschema_rs.validator_for(schema.value, offline=True))
    if made.error:
        advice = 'Return only the "parameters" part. Types are words such as "integer", not int.'
        yield Case("bill_schema()", "a JSON Schema", str(made.error).splitlines()[0], advice)
        return
    for arguments, should_fit, advice in TRIALS:
        fits = made.value.is_valid(arguments)
        yield Case(repr(arguments), SAID[should_fit], SAID[fits], advice * (fits != should_fit))
