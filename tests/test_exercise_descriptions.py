import json

import pytest

from helpers.classroom.charts import Bar, bar_chart
from helpers.classroom.exercises import descriptions_checks as checks
from helpers.classroom.exercises.descriptions import clear_schemas, run_version, same_item
from helpers.classroom.exercises.intervals import change_interval, interval
from helpers.classroom.exercises.scoreboard import Scoreboard
from tests.exercises import answers, run_with
from tests.scripted_server import body_for

CHECKS = {
    "blur": lambda names: checks.check_blur(names["blur"]),
    "score": lambda names: checks.check_scoring(names["right_tool"], names["right_arguments"]),
    "flipped": lambda names: checks.check_flipped(names["flipped"]),
    "conclusion": lambda names: checks.check_conclusion(names["conclusion"]),
    "hide_names": lambda names: checks.check_hide_names(names["hide_names"]),
}


def blur_while_parsing(schemas):
    def vague(part):
        if "description" in part:
            words = {"lookup_item": "gets data", "bill_total": "does maths", None: "a value"}
            part["description"] = words[part.get("name")]
        return part

    return json.loads(json.dumps(schemas, sort_keys=True), object_hook=vague)


def hide_in_the_text(schemas):
    text = json.dumps(schemas).replace('"lookup_item"', '"tool_a"')
    return json.loads(text.replace('"bill_total"', '"tool_b"'))


ANOTHER_WAY = {
    "blur": blur_while_parsing,
    "right_tool": lambda run: int(run["wanted_tool"] in [run["tool"]]),
    "right_arguments": lambda run: all(
        (same_item if key == "item" else lambda a, b: a == b)(run["arguments"].get(key), value)
        for key, value in run["wanted_arguments"].items()
    ),
    "flipped": lambda a, b: {q for q in b if sorted(a[q])[1] ^ sorted(b[q])[1]},
    "conclusion": lambda r: (
        "It was {clear} vs. {vague}, or {low} to {high}. One thing changed, so do test it."
    ).format(**r),
    "hide_names": hide_in_the_text,
}


@pytest.mark.parametrize("task", CHECKS)
def test_right_answers_pass_and_the_starter_is_not_done(task):
    assert CHECKS[task](answers("07"))
    assert CHECKS[task](ANOTHER_WAY)
    verdict = CHECKS[task](answers("07", starter=True))
    assert not verdict and "not done yet" in verdict.text


@pytest.mark.parametrize(
    ("task", "old", "new", "advice"),
    [
        ("blur", "deepcopy(schemas)", "list(schemas)", "Use copy.deepcopy"),
        ("blur", 'argument["description"] = "a value"', "pass", "of every argument"),
        ("blur", "does maths", "does math", "these exact words"),
        ("blur", '= "a value"', '= "a value"; argument.pop("type", 0)', "one thing at a time"),
        ("blur", "    return schemas", "", "Return the new list"),
        ("score", 'run["tool"] == run["wanted_tool"]', 'run["tool"] is not None', "wanted tool"),
        ("score", '"qty" in wanted and', "False and", "Compare qty too"),
        ("score", '"qty" in wanted and', 'not right_tool(run) or "qty" in wanted and', "without"),
        ("score", 'sent.get("item")', 'sent["item"]', "Use .get()"),
        ("score", 'same_item(sent.get("item"), wanted["item"])', "sent == wanted", "same_item"),
        ("flipped", "sum(marks) > len(marks) / 2", "all(marks)", "most of its runs"),
        ("flipped", "sum(marks) > len(marks) / 2", "marks[0]", "most of its runs"),
        ("flipped", "!= passes(", "> passes(", "either direction"),
        ("conclusion", "{results['vague']}", "15", "Quote both counts"),
        ("conclusion", "{results['low']:+}", "a little", "both ends"),
        ("conclusion", "vague ones,", "vague ones, 7 flipped,", "Do not type a number"),
        ("conclusion", "vague ones,", "vague ones, six flipped,", "even in words"),
        ("conclusion", "vague ones, a", "vague ones. A", "one sentence"),
        ("hide_names", '["tool_a", "tool_b"]', '["tool_b", "tool_a"]', "in order"),
    ],
)
def test_a_wrong_answer_fails_with_advice(task, old, new, advice):
    verdict = CHECKS[task](answers("07", old, new))
    assert not verdict
    assert advice in verdict.text and "Expected | Yours | Try next" in verdict.text


@pytest.mark.parametrize("task", CHECKS)
def test_a_check_survives_a_crash_or_rubbish(task):
    assert "ZeroDivisionError" in CHECKS[task](dict.fromkeys(ANOTHER_WAY, lambda *_: 1 / 0)).text
    for rubbish in (None, "text", [[], {}]):
        assert not CHECKS[task](dict.fromkeys(ANOTHER_WAY, lambda *_, value=rubbish: value))


def test_another_right_answer_finishes_on_the_recordings(monkeypatch):
    monkeypatch.setattr(Scoreboard, "chart", Scoreboard.counts)  # drawing is tested below
    names = run_with("07", ANOTHER_WAY)
    assert [len(runs) for runs in names["my_runs"].values()] == [30] * 4
    tasks, runs, saved = map(names.get, ("tasks", "runs", "saved"))
    assert checks.am_i_done(tasks, runs, saved) and not checks.am_i_done(tasks, runs, None)
    assert names["conclusion"](names["results"]) in saved.read_text(encoding="utf-8")


def test_new_wording_with_no_model_is_not_scored_and_breaks_no_cell(monkeypatch, capsys):
    monkeypatch.setattr(Scoreboard, "chart", Scoreboard.counts)
    assert run_with("07", {}, "# mine[1]", "mine[1]")["my_runs"]["mine"] == []
    assert "no recording" in capsys.readouterr().out


def test_each_run_has_its_own_seed_and_a_quoted_number_is_no_mistake(serve):
    def respond(path, request):
        return body_for(path, calls=[("tool_b", {"qty": str(request["seed"])})])

    server = serve(respond)
    runs = run_version(lambda seed: server.connect(seed=seed), hide_in_the_text(clear_schemas()))
    assert len({run["arguments"]["qty"] for run in runs}) == 30
    assert (runs[0]["tool"], runs[0]["arguments"]) == ("bill_total", {"qty": 101})


def test_a_server_error_is_not_scored_as_a_wrong_call(serve, capsys):
    server = serve(lambda path, r: body_for(path, "Hi") if r["seed"] < 300 else (401, {}, b"{}"))
    assert run_version(lambda seed: server.connect(seed=seed), clear_schemas()) == []
    assert "401" in capsys.readouterr().out


def test_intervals_count_questions_not_runs():
    def chart(repeats):
        runs = [{"question": str(q), "model": "script", "source": "scripted"} for q in range(10)]
        return Scoreboard({"v": runs * repeats}, lambda run: run["question"] < "5", bool).chart()

    assert "right tool 50% (20 to 80)" in chart(1).alt and chart(1).alt == chart(30).alt
    assert interval([1] * 10) == (0.7, 1)  # the exact binomial interval for 10 of 10 is 0.69 to 1
    low, high = change_interval([0, 1] * 5, [0, 1] * 5)
    assert -0.31 < low < 0 < high < 0.31


def test_a_chart_has_a_picture_alt_text_and_a_table():
    chart = bar_chart("Marks", {"$a_$": {"tool": Bar(90, (70, 100)), "args": 0}}, unit="%")
    assert chart.png.startswith(b"\x89PNG")
    assert chart.alt == "Bar chart. Marks. $a_$: tool 90% (70 to 100), args 0%."
    assert "$a_$ | 90% (70 to 100) | 0%" in chart.table.text
