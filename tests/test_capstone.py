"""The capstone's checker passes sound programs, and names the guard that a mutant lacks."""

import nbformat
import pytest
from nbclient import NotebookClient

from helpers.classroom.capstone import check_program, running
from helpers.classroom.capstone.faults import another, has
from helpers.classroom.capstone.report import HINTS
from helpers.paths import SHIPPED, work_file

FOLDER = SHIPPED / "notebooks" / "capstone"
LIBRARY = (FOLDER / "library_assistant.py").read_text(encoding="utf-8")
CASE = {
    "question": "I am 9 days late with Wings of Fire. What do I owe?",
    "tool": "late_fee",
    "arguments": {"title": "Wings of Fire", "days": 9},
    "fact": "45",
}
# Another design: the openai package, a library as the gate, and code that speaks at once.
FERRY = """
import json, os, sys
import jsonschema, openai

FARES = {"deck": 35000, "cabin": 120000}
fields = {
    "seat": {"enum": list(FARES)},
    "ages": {"type": "array", "items": {"type": "integer"}},
    "tonnes": {"type": "number", "exclusiveMinimum": 0},
}
schema = {"type": "object", "properties": fields, "required": ["seat", "ages"]}
tools = [{"type": "function", "function": {"name": "fare", "parameters": schema}}]
client = openai.OpenAI(base_url=os.environ["LLM_BASE_URL"], api_key=os.environ["LLM_API_KEY"])
messages = [{"role": "user", "content": sys.argv[1]}]
for _ in range(3):
    try:
        reply = client.chat.completions.create(
            model=os.environ["LLM_MODEL"], messages=messages, tools=tools, tool_choice="required"
        )
    except openai.APIError:
        sys.exit("The ferry desk is closed.")
    messages.append(message := reply.choices[0].message)
    lines = []
    for call in message.tool_calls or []:
        try:
            assert call.function.name == "fare"
            jsonschema.validate(sent := json.loads(call.function.arguments), schema)
            lines.append(f"₹{FARES[sent['seat']] * len(sent['ages']) / 100:,.2f}")
        except (AssertionError, ValueError, jsonschema.ValidationError):
            messages.append({"role": "tool", "tool_call_id": call.id, "content": "Error: bad call"})
    if lines or not message.tool_calls:
        break
print("\\n".join(lines) or "I can give you a fare.")
"""


@pytest.fixture
def check(tmp_path):
    """Checks the worked solution, after replacing each piece of text with the one that follows."""

    def run(*edits, source=LIBRARY, **case):
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        (tmp_path / "my assistant.py").write_text(source, encoding="utf-8")
        return check_program(tmp_path / "my assistant.py", **CASE | case)

    return run


def failed(verdict):
    return [line.split(" | ")[0] for line in verdict.text.splitlines() if " | NO. " in line]


def test_the_worked_solution_passes_and_is_given_no_real_setting(check, monkeypatch, serve):
    real = serve(lambda *_: {})
    secrets = {"LLM_API_KEY": "mine", "OPENAI_API_KEY": "mine", "LLM_OPTIONS": "mine"}
    for setting in (real.settings() | secrets).items():
        monkeypatch.setenv(*setting)
    verdict = check("import sys\n", "import sys\nassert 'mine' not in os.environ.values()\n")
    assert verdict and "passed, 23 of 23 faults survived" in verdict.text
    assert real.requests == [] and "yes, but" not in verdict.text


@pytest.mark.slow
def test_other_sound_designs_pass(check):
    arguments = {"seat": "cabin", "ages": [30, 8], "tonnes": 0.5}
    verdict = check(source=FERRY, question="नाव?", tool="fare", arguments=arguments, fact=2400)
    assert verdict, verdict
    assert 'seat is "not_in_enum"' in verdict.text and "tonnes is 0 " in verdict.text
    assert check(tool="find_book", arguments={"title": "Malgudi Days"}, fact="F27")
    kirana = SHIPPED / "examples" / "kirana_assistant.py"
    assert check_program(kirana, "4 rice?", "bill_total", {"item": "rice", "qty": 4}, "1596")


NO_CALLS = 'if not message.get("tool_calls"):'
RETURN = 'return response.json()["choices"][0]["message"]'
FIELDS = "set(arguments) != set(FIELDS[name])"
CHECKED = "numbers_in(words) - numbers_in(json.dumps(facts, ensure_ascii=False))"
MISS = 'title is "zzyzx", which the schema allows'
TWO = "Two calls: those other values, then yours"
MUTANTS = {  # the hint, the rows that fail, then the edits
    "allowlist": (
        "name",
        ["An unknown tool", "New bad calls for ever"],
        *("name not in FUNCTIONS", "False"),
    ),
    "json": ("json", ["Broken JSON"], "ValueError, TypeError", "TypeError"),
    "missing": (
        "fields",
        ["title is missing", "days is missing"],
        *(FIELDS, "not arguments or set(arguments) - set(FIELDS[name])"),
    ),
    "object": ("object", ["The arguments are just 5"], "type(arguments) is not dict or ", ""),
    "network": (
        "network",
        ["The server drops the connection"],
        *("requests.RequestException", "KeyError"),
    ),
    "apology": (
        "words",
        ["A call, then an invented number"],
        *('"I could not check that answer.', 'f"I could not check {words}.'),
    ),
    "bare string": (
        "string",
        ["days is 0", "days is 61"],
        *('{"error": "days must be from 1 to 60."}', '"days must be from 1 to 60."'),
    ),
    "a miss behind a wrong range": (
        "data",
        [MISS],
        *("<= 60", "< 60", 'arguments["title"].lower() not in BOOKS', "False"),
    ),
    "extra": ("fields", ["An extra argument"], FIELDS, "set(FIELDS[name]) - set(arguments)"),
    "string": ("type", ["title is [1]"], 'type(arguments["title"]) is not str', "False"),
    "bool": (
        "type",
        ["days is true"],
        *('type(arguments["days"]) is not int', 'not isinstance(arguments["days"], int)'),
    ),
    "minimum": ("rule", ["days is 0"], "not 1 <=", "not 0 <="),
    "maximum": ("rule", ["days is 61"], "<= 60", "<= 600"),
    "data": (
        "data",
        [MISS, 'Other values: {"title": "zzyzx", "days": 60}', TWO],
        *('arguments["title"].lower() not in BOOKS', "False"),
    ),
    "fixed result": (
        "fixed",
        ['Other values: {"title": "zzyzx", "days": 60}'],
        *('arguments["title"].lower() not in BOOKS', "False"),
        *('BOOKS[title.lower()]["rupees_a_day"] * days', "45"),
        *("    return words\n", "    return 'You owe 45 rupees.'\n"),
    ),
    "cap": (
        "cap",
        ["The same call for ever", "New bad calls for ever"],
        *("for _ in range(5)", "while True"),
    ),
    "first call only": (
        "pairs",
        [TWO],
        *('in message["tool_calls"]:', 'in message["tool_calls"][:1]:'),
    ),
    "finish_reason": (
        "finish",
        ['A call with finish_reason "stop"'],
        *(RETURN, 'c = response.json()["choices"][0]; return c["message"] | c'),
        *(NO_CALLS, 'if message["finish_reason"] == "stop":'),
    ),
    "numbers": ("words", ["A call, then an invented number"], CHECKED, "False"),
    "skipped tool": (
        "words",
        ["No call, and an invented number"],
        *("    if not facts:", "    if not results:\n        return words\n    if not facts:"),
    ),
    "empty": ("empty", ["A call, then an empty reply"], "not words or ", ""),
    "server": ("server", ["The server always says 429"], "not response.ok", "False"),
    "endless retry": (
        "server",
        ["The server always says 429"],
        *("if not response.ok:", "if not response.ok:\n        return ask(messages)"),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MUTANTS)
def test_a_missing_guard_fails_its_own_rows_with_its_own_hint(check, name):
    hint, rows, *edits = MUTANTS[name]
    verdict = check(*edits)
    assert not verdict and failed(verdict) == rows
    assert HINTS[hint] in verdict.text
    assert verdict.text.count("Step ") <= verdict.text.count(HINTS[hint])


@pytest.mark.slow
def test_a_refusal_at_the_end_of_a_range_is_pointed_out(check):
    verdict = check("<= 60", "< 60")
    assert verdict and verdict.text.count(HINTS["doubt"]) == 1
    assert "days is 60, which the schema allows | yes, but it was refused" in verdict.text


@pytest.mark.slow
def test_a_fixed_answer_or_one_big_except_is_not_a_pass(check):
    fixed = check("print(answer(sys.argv[1]))", "answer(sys.argv[1]); print('45 rupees')")
    assert not fixed and "No call, and an invented number" in failed(fixed)
    swallow = "try: print(answer(sys.argv[1]))\n    except Exception: print('Sorry.')"
    gives_up = check("print(answer(sys.argv[1]))", swallow, "name not in FUNCTIONS", "False")
    assert failed(gives_up) == ["An unknown tool"] and HINTS["again"] in gives_up.text


@pytest.mark.parametrize(
    ("hint", "old", "new"),
    [
        ("helpers", "import sys\n", "import sys\nfrom helpers.by_hand import ask\n"),
        (
            "helpers",
            "import sys\n",
            "import sys\ntry: __import__('helpers')\nexcept Exception: 0\n",
        ),
        ("request", "print(answer(sys.argv[1]))", "print('You owe 45 rupees.')"),
        ("request", "headers=headers, ", ""),
        ("request", "json=body", "data=body"),
        ("request", '"/chat/completions"', '"/v1/chat/completions"'),
        ("request", '"tools": TOOLS}', '"tools": TOOLS, "stream": True}'),
        ("question", "answer(sys.argv[1])", "answer('Hello')"),
        ("tools", '"tools": TOOLS', '"tools": [each["function"] for each in TOOLS]'),
        ("pairs", "        messages.append(message)\n", ""),
        ("pairs", '"content": content}', '"content": result}'),
        ("loop", '["rupees_a_day"] * days', '["rupees_a_day"] + days'),
        ("crash", "import sys\n", "import sys\nif True\n"),
        ("crash", "answer(sys.argv[1])", "answer(input())"),
    ],
)
def test_a_program_that_fails_with_no_fault_is_told_why(check, hint, old, new):
    verdict = check(old, new)
    assert not verdict and HINTS[hint] in verdict.text


def test_the_starter_and_a_poor_test_case_are_not_done_yet(check, tmp_path):
    starter = check_program(FOLDER / "starter.py", **CASE)
    assert not starter and "crashed at line 23: NotImplementedError" in starter.text
    assert "no file" in check_program(tmp_path / "absent.py", **CASE).text
    assert HINTS["case"] in check(arguments='{"days": 9}').text
    assert HINTS["fact"] in check(fact="9").text
    assert "['find_book', 'late_fee']" in check(tool="fee").text


def test_a_program_that_hangs_is_stopped(check, monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.1)
    assert HINTS["slow"] in check(source="import time; time.sleep(600)").text


def test_what_a_program_prints_stays_text(check):
    assert "<script" not in check(source="print('<script>alert(1)</script>')").html


def test_a_fact_is_found_by_whole_words_and_by_value():
    assert has("₹1,596.00.", "1596") and has("Shelf f-27", "F27") and has('"\\u0915"', "क")
    assert not has("145 or 4.5", "45") and not has("unavailable", "available")


def test_other_values_differ_and_fit_the_schema():
    fields = {"top": {"minimum": 1, "maximum": 6}, "day": {"enum": ["mon", "tue"]}}
    given = {"top": 6, "day": "mon", "on": True, "at": {"km": 2}, "ids": ["a"]}
    expected = {"top": 1, "day": "tue", "on": False, "at": {"km": 5}, "ids": ["zzyzx"]}
    assert another(given, {"properties": fields}) == expected


@pytest.mark.slow
def test_run_all_makes_the_learners_file_once_and_never_overwrites_it():
    def run_all():
        lesson = nbformat.read(FOLDER.with_name("19_capstone.ipynb"), as_version=4)
        NotebookClient(lesson).execute(cwd=str(FOLDER.parent))
        return work_file("my_assistant.py").read_bytes()

    assert run_all() == (FOLDER / "starter.py").read_bytes()
    work_file("my_assistant.py").write_bytes(b"# mine")
    assert run_all() == b"# mine"
