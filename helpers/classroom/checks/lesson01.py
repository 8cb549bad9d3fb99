"""Lesson 01: the learner's schema for `bill_total`."""

import jsonschema_rs

from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check

JAM = {"item": "jam"}
SHAPE = (
    'Return only what goes inside "parameters": a dictionary whose own keys include '
    '"type": "object" and "properties".'
)
SPELLING = (
    'Text has the type "string", and a whole number "integer", not int. '
    'Put no quotes round a number or False. "required" is a list.'
)
GOOD = (
    'Name the properties "item" and "qty", and list them in "required" as two separate strings. '
    "Allow any text, and a qty from 1 to 100."
)
TRIALS = [  # arguments, whether they should fit, and what to try if the schema disagrees
    ({**JAM, "qty": 1}, True, GOOD),
    ({**JAM, "qty": 0}, False, 'Give qty a "minimum".'),
    ({**JAM, "qty": 100}, True, GOOD),
    ({**JAM, "qty": 101}, False, 'Give qty a "maximum".'),
    ({**JAM, "qty": 2.5}, False, 'A whole number has the type "integer".'),
    ({**JAM, "qty": "2"}, False, 'A whole number has the type "integer".'),
    ({"item": 7, "qty": 2}, False, 'Give item the type "string".'),
    (JAM, False, 'List both names in "required".'),
    ({"qty": 2}, False, 'List both names in "required".'),
    ({**JAM, "qty": 2, "discount": 50}, False, 'Set "additionalProperties" to False.'),
]
SAID = {True: "fits", False: "does not fit"}


@check("Your schema")
def check_schema(bill_schema: Function) -> Cases:
    schema = attempt(bill_schema)
    top = schema.value if isinstance(schema.value, dict) else {}
    if top.get("type") != "object" or "properties" not in top:
        yield case("bill_schema()", "the schema of an object", schema, SHAPE, right=False)
        return
    made = attempt(lambda: jsonschema_rs.validator_for(schema.value, offline=True))
    if made.error:
        yield case("bill_schema()", "a JSON Schema", str(made.error).splitlines()[0], SPELLING)
        return
    for arguments, should_fit, advice in TRIALS:
        yield case(repr(arguments), SAID[should_fit], SAID[made.value.is_valid(arguments)], advice)
