"""The projector demo, driven through its widgets with no browser and no model."""

import threading

import pytest

from helpers import Guards, ModelError, Reply, Scripted, connect
from helpers.classroom.demo.panel import Panel, show_demo
from helpers.classroom.demo.stage import Stage
from helpers.classroom.demo.switches import (
    KIRANA_COPY,
    LEDGER_COPY,
    RECORDED,
    RECORDINGS,
    SHOPS,
    Switches,
    model_menu,
    reset_copies,
)
from helpers.classroom.fault_menu import FAULTS, FOUR_RICE
from helpers.paths import data_file, work_file
from helpers.shops import store

NO_GUARDS = Guards(gate=False, repeats=False, answer=False)
NO_MODEL = Scripted(AssertionError("a scripted turn asked the model"))


@pytest.fixture(autouse=True)
def fresh_copies(_own_folders):
    reset_copies()


def played(switches, model):
    stage = Stage()
    stage.play(switches, model)
    stage.thread.join()
    return stage.trial


def panel_with(live=None):
    return Panel({RECORDINGS: connect(), "Live": live})


def finish(panel):
    panel.stage.thread.join()
    return panel.stage


def ask(panel, **settings):
    for name, value in settings.items():
        getattr(panel, name).value = value
    panel.ask_button.click()
    return finish(panel)


def reply_box(stage):
    stage.all.click()
    return stage.approvals.children[0].children[1].children


def reply(stage, text):
    typed, send = reply_box(stage)
    typed.value = text
    send.click()


class Slow:
    """A model that thinks until it is released."""

    def __init__(self, *lines):
        self.script, self.asked, self.go = Scripted(*lines), threading.Event(), threading.Event()

    def __call__(self, messages, tools):
        self.asked.set()
        self.go.wait()
        return self.script(messages, tools)


def test_every_recorded_turn_plays_from_the_menu():
    panel = panel_with()
    panel.fault.value, panel.guards["gate"].value = "Broken JSON", False
    for switches in RECORDED:
        panel.recorded.value = switches
        stage = finish(panel)
        assert (stage.switches, stage.trial.turn.why) == (switches, "")
        assert panel.recorded.index == 0
        assert any("recorded" in box.did for box in stage.trial.boxes)


@pytest.mark.parametrize("shop", SHOPS)
def test_choosing_a_shop_fills_in_a_recorded_turn(shop):
    assert ask(panel_with(), shop=shop).trial.turn.why == ""


@pytest.mark.parametrize("shop", ["Kirana", "Store", "Outdoor gear"])
@pytest.mark.parametrize("fault", FAULTS)
def test_every_fault_plays_from_a_script(shop, fault):
    _, cue = SHOPS[shop]
    on, off = (
        played(Switches(shop, cue.question, fault=fault, guards=guards), NO_MODEL)
        for guards in (Guards(), NO_GUARDS)
    )
    assert on.turn.why == off.turn.why == ""
    assert all("(scripted)" in box.did for box in on.boxes if box.who == "Model")
    assert cue.false_answer not in on.boxes[-1].said
    if fault in ("Skipped tool", "Answer contradicts result"):
        assert off.boxes[-1].said == cue.false_answer


@pytest.mark.parametrize(
    ("guard", "fault", "with_it", "without_it"),
    [
        ("gate", "Invented arguments", ": 1596 ", "15960"),
        ("repeats", "Same call for ever", "repeated_call", "step_limit"),
        ("answer", "Skipped tool", "1596", "1720"),
    ],
)
def test_each_guard_has_its_own_switch(guard, fault, with_it, without_it):
    panel = panel_with()
    assert with_it in ask(panel, fault=fault, speaker="model").trial.boxes[-1].view().text.replace(
        ",", ""
    )
    panel.guards[guard].value = False
    assert without_it in ask(panel).trial.boxes[-1].view().text.replace(",", "")


@pytest.mark.parametrize("shop", ["Kirana", "Store", "Outdoor gear"])
@pytest.mark.parametrize("fault", FAULTS)
def test_when_code_speaks_no_fault_shows_the_models_words(shop, fault):
    _, cue = SHOPS[shop]
    switches = Switches(shop, cue.question, "code", fault=fault, guards=Guards(answer=False))
    last = played(switches, NO_MODEL).boxes[-1]
    assert "words written by code" in last.did and cue.false_answer not in last.said


def test_the_real_wrong_total_reaches_the_customer_only_with_the_check_off():
    panel = panel_with()
    assert "1520" not in ask(panel, speaker="model").trial.boxes[-1].said
    panel.guards["answer"].value = False
    assert "1520" in ask(panel).trial.boxes[-1].said


def test_stepping_shows_one_message_at_a_time():
    stage = ask(panel_with())
    assert stage.progress.value == "Message 1 of 4" and "tool call (" not in stage.messages.value
    stage.next.click()
    assert "finish_reason" in stage.messages.value and "1596" not in stage.messages.value
    stage.all.click()
    stage.back.click()
    assert stage.progress.value == "Message 3 of 4"


def test_an_unrecorded_question_says_that_it_needs_the_live_model():
    panel = panel_with()
    stage = ask(panel, question="Any <b>paneer</b>?")
    assert "This needs the live model" in stage.notice.value
    assert "&lt;b&gt;paneer" in stage.messages.value
    assert stage.progress.value == "Message 1 of 1"


@pytest.mark.parametrize(("question", "said"), [(" ", "is empty"), ("x" * 2001, "is over 2000")])
def test_a_bad_question_is_refused(question, said):
    panel = panel_with()
    panel.question.value = question
    panel.ask_button.click()
    assert said in panel.stage.notice.value


def test_blurring_changes_what_the_model_is_sent():
    sent = []
    panel = panel_with(lambda messages, tools: sent.extend(tools) or Reply("Hello."))
    ask(panel, model="Live", blur=True, speaker="model")
    assert {tool["function"]["description"] for tool in sent} == {"gets data"}
    assert sent[1]["function"]["parameters"]["properties"]["qty"]["description"] == "a value"


def test_a_fault_can_be_injected_into_a_live_model():
    live = Scripted(Reply("Hello.", model="m", source="live"))
    stage = ask(panel_with(live), model="Live", fault="Skipped tool", speaker="model")
    said = [box.did for box in stage.trial.boxes if box.who == "Model"]
    assert said == ["says (scripted)", "says (m, live)"]


def test_a_stale_turn_draws_nothing_and_asks_no_more():
    slow = Slow(FOUR_RICE.call, "Too late.")
    panel = panel_with(slow)
    panel.model.value = "Live"
    panel.ask_button.click()
    stale = panel.stage.thread
    slow.asked.wait()
    assert "thinking" in panel.stage.progress.value
    stage = ask(panel, model=RECORDINGS)
    stage.all.click()
    before = stage.messages.value
    slow.go.set()
    stale.join()
    assert (stage.messages.value, stage.notice.value) == (before, "")
    assert len(slow.script.requests) == 1


@pytest.mark.parametrize("error", [ModelError("It is gone."), RuntimeError("It is gone.")])
def test_one_click_goes_back_to_recordings(error):
    panel = panel_with(Scripted(error))
    stage = ask(panel, model="Live", question="Not recorded", blur=True)
    assert "It is gone." in stage.notice.value
    panel.rescue.click()
    finish(panel).all.click()
    assert stage.notice.value == "" and "1596" in stage.messages.value


def test_going_back_after_a_live_answer_keeps_a_recorded_question_and_its_speaker():
    panel = panel_with(Scripted("Hello."))
    ask(panel, model="Live", question=RECORDED[1].question, speaker="code")
    panel.rescue.click()
    assert finish(panel).switches == RECORDED[1]


@pytest.mark.parametrize(("typed", "writes"), [("yes", True), ("y", False), ("", False)])
def test_a_write_needs_a_yes_and_a_reset_undoes_it(typed, writes):
    panel, original = panel_with(), data_file("kirana.csv").read_bytes()
    stage = ask(panel, shop="Kirana, with writes")
    assert not stage.approvals.children  # not until the presenter has stepped that far
    reply(stage, typed)
    assert (work_file(KIRANA_COPY).read_bytes() != original) is writes
    assert ("Nothing was changed" in stage.trial.boxes[-1].said) is not writes
    panel.reset_button.click()
    assert work_file(KIRANA_COPY).read_bytes() == data_file("kirana.csv").read_bytes() == original


def test_a_transfer_moves_stock_until_the_reset():
    def stock():
        return store.Ledger(work_file(LEDGER_COPY)).stock()

    panel, opening = panel_with(), stock()
    reply(ask(panel, shop="Store, with writes"), "yes")
    assert stock() != opening
    panel.reset_button.click()
    assert stock() == opening


def test_a_late_yes_to_an_older_turn_writes_nothing():
    panel = panel_with()
    typed, send = reply_box(ask(panel, shop="Kirana, with writes"))
    ask(panel, shop="Kirana")
    typed.value = "yes"
    send.click()
    assert work_file(KIRANA_COPY).read_bytes() == data_file("kirana.csv").read_bytes()


def test_the_menu_offers_the_model_in_the_settings(serve, monkeypatch):
    assert len(model_menu()) == 2
    for name, value in serve(None).settings().items():
        monkeypatch.setenv(name, value)
    assert list(model_menu())[2:] == ["scripted, live"]


def test_recording_tries_every_turn_and_saves_a_still_of_the_first(monkeypatch):
    asked, stills, play = [], [], Stage.play
    monkeypatch.setattr(Stage, "play", lambda *given: asked.append(given[1]) or play(*given))
    monkeypatch.setattr("helpers.classroom.demo.panel.being_made", lambda: True)
    monkeypatch.setattr(
        "helpers.classroom.demo.panel.show_widget", lambda _, still: stills.append(still.text)
    )
    show_demo()
    assert set(asked) == set(RECORDED)
    assert RECORDED[0].question in stills[0] and "1596" in stills[0]
