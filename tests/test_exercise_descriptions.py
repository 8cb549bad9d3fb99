import json

import pytest

from helpers import ModelError
from helpers.classroom.charts import Bar, bar_chart
from helpers.classroom.exercises import descriptions_checks as checks
from helpers.classroom.exercises.descriptions import clear_schemas, run_version, same_item
from helpers.classroom.exercises.intervals import change_interval, interval
from helpers.classroom.exercises.scoreboard import Scoreboard
from tests.exercises import answers, enter_course, run_with
from tests.scripted_server import body_for

CHECKS = {
    "blur": lambda names: checks.check_blur(names["blur"]),
    "score": lambda names: checks.check_scoring(names["right_tool"], names["right_arguments"]),
    "flipped": lambda names: checks.check_flipped(names["flipped"]),
    "hide_names": lambda names: checks.check_hide_names(names["hide_names"]),
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    return enter_course(tmp_path, monkeypatch)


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
    "hide_names": hide_in_the_text,
}


@pytest.mark.parametrize("task", CHECKS)
def test_right_answers_pass_and_the_starter_is_not_done(task):
    assert CHECKS[task](answers("07", same_item=same_item))
    assert CHECKS[task](ANOTHER_WAY)
    verdict = CHECKS[task](answers("07", starter=True))
    assert not verdict and "not done yet" in verdict.text


@pytest.mark.parametrize(
    ("task", "old", "new", "advice"),
    [
        ("blur", "deepcopy(schemas)", "list(schemas)", "Use copy.deepcopy"),
        ("blur", 'argument["description"] = "a value"', "pass", "of every argument"),
        ("blur", "does maths", "does math", "these exact words"),
        ("blur", '= "a value"', '= "a value"; argument.pop("minimum", 0)', "one thing at a time"),
        ("blur", "    return schemas", "", "Return the new list"),
        ("score", 'run["tool"] == run["wanted_tool"]', 'run["tool"] is not None', "wanted tool"),
        ("score", '"qty" in wanted and', "False and", "Compare qty too"),
        ("score", '"qty" in wanted and', 'not right_tool(run) or "qty" in wanted and', "without"),
        ("score", 'sent.get("item")', 'sent["item"]', "Use .get()"),
        ("score", 'same_item(sent.get("item"), wanted["item"])', "sent == wanted", "same_item"),
        ("flipped", "sum(marks) > len(marks) / 2", "all(marks)", "most of its runs"),
        ("flipped", "sum(marks) > len(marks) / 2", "marks[0]", "most of its runs"),
        ("flipped", "!= passes(", "> passes(", "either direction"),
        ("hide_names", '["tool_a", "tool_b"]', '["tool_b", "tool_a"]', "in order"),
    ],
)
def test_a_wrong_answer_fails_with_advice(task, old, new, advice):
    verdict = CHECKS[task](answers("07", old, new, same_item=same_item))
    assert not verdict
    assert advice in verdict.text and "Expected | Yours | Try next" in verdict.text


@pytest.mark.parametrize("task", CHECKS)
def test_a_check_survives_a_crash_or_rubbish(task):
    assert "ZeroDivisionError" in CHECKS[task](dict.fromkeys(ANOTHER_WAY, lambda *_: 1 / 0)).text
    for rubbish in (None, "text", [[], {}]):
        assert not CHECKS[task](dict.fromkeys(ANOTHER_WAY, lambda *_, value=rubbish: value))


def test_another_right_answer_finishes_on_the_recordings(course, monkeypatch):
    monkeypatch.setattr(Scoreboard, "chart", Scoreboard.shares)  # drawing is tested below
    names = run_with("07", ANOTHER_WAY)
    assert names["all_four"].by == "smollm2-1.7b, recorded"
    assert [len(runs) for runs in names["all_four"].versions.values()] == [30] * 4
    tasks, board, conclusion, saved = map(names.get, ("tasks", "board", "conclusion", "saved"))
    assert checks.am_i_done(tasks, board, conclusion, saved)
    assert not checks.am_i_done(tasks, board, conclusion, None)
    for words, advice in [
        ("Descriptions matter a lot. The model reads them.", "at least two numbers"),
        ("I made 30 runs of ten questions. The model reads them.", "at least two numbers"),
        ("It fell from 30 to 12.5 runs. The model reads them.", "just as your tables give"),
        (conclusion() + " And that is all.", "Write one sentence"),
    ]:
        verdict = checks.check_conclusion(lambda words=words: words, board)
        assert not verdict and advice in verdict.text


def test_a_live_experiment_shows_progress_and_resumes(course, serve, monkeypatch, capsys):
    monkeypatch.delenv("LLM_MODE")

    def live(path, request):
        body = body_for(path, calls=[("lookup_item", {"item": str(request["seed"])})])
        return 200, {"X-Reply-Source": "live"}, json.dumps(body).encode()

    server = serve(live)

    def interrupted(seed):
        if len(server.requests) == 7:
            raise KeyboardInterrupt
        return server.connect(seed=seed)

    with pytest.raises(KeyboardInterrupt):
        run_version(interrupted, clear_schemas())
    runs = run_version(lambda seed: server.connect(seed=seed), clear_schemas())
    assert len(server.requests) == len({run["arguments"]["item"] for run in runs}) == 30
    assert "30/30" in capsys.readouterr().err
    run_version(lambda seed: server.connect(seed=seed), blur_while_parsing(clear_schemas()))
    assert len(server.requests) == 60  # other wording is never answered from what was kept


def test_a_server_error_is_not_scored_as_a_wrong_call(course, serve):
    server = serve(lambda *_: (401, {}, b"{}"))
    with pytest.raises(ModelError):
        run_version(lambda seed: server.connect(seed=seed), clear_schemas())


def test_intervals_count_questions_not_runs(course):
    def board(repeats):
        runs = [
            {"question": str(q), "right": q < 5, "model": "script", "source": "scripted"}
            for q in range(10)
        ]
        return Scoreboard({"v": runs * repeats}, lambda run: run["right"], lambda run: True)

    assert "50% (20 to 80)" in board(1).shares().text
    assert board(1).shares().text == board(30).shares().text
    assert interval([1] * 10) == (0.7, 1)  # the exact binomial interval for 10 of 10 is 0.69 to 1
    low, high = change_interval([0, 1] * 5, [0, 1] * 5)
    assert -0.31 < low < 0 < high < 0.31


def test_a_chart_has_a_picture_alt_text_and_a_table():
    chart = bar_chart("Marks", {"$a_$": {"tool": Bar(90, (70, 100)), "args": 0}}, unit="%")
    assert chart.png.startswith(b"\x89PNG")
    assert chart.alt == "Bar chart. Marks. $a_$: tool 90% (70 to 100), args 0%."
    assert "$a_$ | 90% (70 to 100) | 0%" in chart.table.text
