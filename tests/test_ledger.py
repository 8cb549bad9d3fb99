"""The ledger's guarantees, called directly and through the loop. Every reply here is scripted."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest

from helpers import Guards, Scripted, ToolCall, run_turn
from helpers.shops import store
from helpers.shops.store import Ledger, LedgerError, Receipt, Transfer, ledger_file
from helpers.tools import Counter

TWO = Transfer("HEADPHONES", "AIRPORT", "CENTRAL", 2)
FIVE = Transfer("HEADPHONES", "AIRPORT", "CENTRAL", 5)
ARGUMENTS = {"sku": "HEADPHONES", "from": "AIRPORT", "to": "CENTRAL", "qty": 2}


@pytest.fixture
def ledger(tmp_path):
    keys = (f"T{n}" for n in count(1))
    return Ledger(tmp_path / "my ledger #1.db", new_key=keys.__next__, clock=lambda: "09:00")


def counts(ledger):
    return ledger.stock()["HEADPHONES"]["AIRPORT"], ledger.stock()["HEADPHONES"]["CENTRAL"]


def outcomes(ledger):
    return [row["outcome"] for row in ledger.audit()]


def transfer(ledger, what=TWO, key=None):
    key = ledger.propose(what, asker="Dev", key=key).key
    return ledger.confirm(key, approver="Asha", dry_run=False)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def ask(ledger, arguments=ARGUMENTS, **options):
    tools = store.tools(ledger=ledger, asker="Dev", approver="Asha")
    model = Scripted(ToolCall("propose_transfer", arguments), "Noted.")
    qty = arguments["qty"] if isinstance(arguments, dict) else 2
    return run_turn(model, tools, f"Move {qty} headphones from Airport to Central.", **options)


def test_propose_then_dry_run_then_confirm(ledger):
    effect = "AIRPORT 7 -> 5, CENTRAL 0 -> 2"
    assert ledger.propose(TWO, asker="Dev") == Receipt("T1", "proposed", effect)
    assert ledger.confirm("T1", approver="Asha") == Receipt("T1", "dry run", effect)
    assert ledger.confirm("T1", approver="Asha", dry_run=None).outcome == "dry run"
    assert counts(ledger) == (7, 0)
    assert ledger.confirm("T1", approver="Asha", dry_run=False) == Receipt("T1", "done", effect)
    assert counts(ledger) == (5, 2)
    assert ledger.audit()[-1] == {
        "n": 4,
        "time": "09:00",
        "key": "T1",
        "asker": "Dev",
        "proposal": "move 2 HEADPHONES from AIRPORT to CENTRAL",
        "approver": "Asha",
        "outcome": "done",
        "detail": effect,
    }


def test_a_key_holds_across_a_restart(ledger):
    first = transfer(ledger, FIVE, key="monday")
    retry = transfer(Ledger(ledger.path), FIVE, key="monday")  # five are no longer there to move
    assert (retry.outcome, retry.detail) == ("already done", first.detail)
    assert counts(ledger) == (2, 5)


@pytest.mark.parametrize(("what", "asker"), [(FIVE, "Dev"), (TWO, "Ravi")])
def test_a_key_is_refused_for_another_request(ledger, what, asker):
    ledger.propose(TWO, asker="Dev", key="monday")
    assert Ledger(ledger.path).propose(what, asker=asker, key="monday").outcome == "rejected"
    assert outcomes(ledger) == ["proposed", "rejected"]
    assert counts(ledger) == (7, 0)


def test_two_honest_identical_transfers_are_two(ledger):
    assert [transfer(Ledger(ledger.path)).outcome for _ in range(2)] == ["done", "done"]
    assert counts(ledger) == (3, 4)


def test_a_new_key_that_is_not_new_is_never_taken_for_a_retry(ledger):
    transfer(ledger)
    restarted = Ledger(ledger.path, new_key=lambda: "T1")
    assert restarted.propose(TWO, asker="Dev").outcome == "rejected"


def test_stock_is_checked_again_at_confirmation(ledger):
    late = ledger.propose(FIVE, asker="Dev").key
    transfer(ledger, FIVE)
    assert ledger.confirm(late, approver="Asha").outcome == "rejected"
    refused = ledger.confirm(late, approver="Asha", dry_run=False)
    assert refused == Receipt(late, "rejected", "Cannot move 5: AIRPORT has 2 HEADPHONES in stock.")
    transfer(ledger, Transfer("HEADPHONES", "CENTRAL", "AIRPORT", 5))
    assert ledger.confirm(late, approver="Asha", dry_run=False).outcome == "already rejected"
    assert counts(ledger) == (7, 0)


def test_a_decision_holds_only_for_the_transfer_that_was_shown(ledger):
    key = ledger.propose(FIVE, asker="Dev").key
    assert ledger.confirm(key, approver="Asha", dry_run=False, shown=TWO).outcome == "rejected"
    assert ledger.decline(key, approver="Asha", shown=TWO).outcome == "rejected"
    assert counts(ledger) == (7, 0)
    assert ledger.confirm(key, approver="Asha", dry_run=False, shown=FIVE).outcome == "done"


def test_a_decision_is_final(ledger):
    ledger.decline(ledger.propose(TWO, asker="Dev").key, approver="Asha")
    assert ledger.confirm("T1", approver="Asha", dry_run=False).outcome == "already declined"
    assert ledger.decline(transfer(ledger).key, approver="Asha").outcome == "already done"
    assert counts(ledger) == (5, 2)


@pytest.mark.parametrize(
    "bad",
    [Transfer("HEADPHONES", "AIRPORT", "CENTRAL", n) for n in (0, -1, 8, 10**30, True, 2.0, "2")]
    + [
        Transfer("LAPTOP", "AIRPORT", "CENTRAL", 1),
        Transfer("HEADPHONES", "AIRPORT", "MOON", 1),
        Transfer("HEADPHONES", "AIRPORT", "AIRPORT", 1),
        Transfer(["HEADPHONES"], None, "x" * 100_000, 1),
    ],
    ids=lambda bad: str(bad)[:60],
)
def test_an_impossible_transfer_is_refused_on_record_and_cannot_be_confirmed(ledger, bad):
    assert transfer(ledger, bad).outcome == "rejected"
    assert outcomes(ledger) == ["rejected", "rejected"]
    assert len(ledger.audit()[0]["proposal"]) <= 1000
    assert counts(ledger) == (7, 0)


@pytest.mark.parametrize("name", ["", " ", None, "two\nlines", "x" * 201])
def test_people_must_be_named(ledger, name):
    with pytest.raises(ValueError, match="asker"):
        store.tools(ledger=ledger, asker=name)
    with pytest.raises(ValueError, match="asker"):
        ledger.propose(TWO, asker=name)
    with pytest.raises(ValueError, match="approver"):
        ledger.confirm("T1", approver=name, dry_run=False)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit SET approver = 'nobody'",
        "DELETE FROM audit",
        "INSERT OR REPLACE INTO audit VALUES (1, '', '', '', '', '', '', '')",
        "INSERT INTO audit VALUES (0, '', '', '', '', '', '', '')",
    ],
)
def test_the_audit_log_is_append_only(ledger, statement):
    transfer(ledger)
    before = ledger.audit()
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(ledger.path, statement)
    assert ledger.audit() == before


def test_other_files_are_refused_and_left_alone(ledger, tmp_path):
    (tmp_path / "shop.csv").write_bytes(b"item,price,qty\n" * 50)
    (tmp_path / "tiny").write_bytes(b"x")
    sql(tmp_path / "other.db", "CREATE TABLE notes (text)")
    sql(ledger.path, "PRAGMA user_version = 2")
    for path in list(tmp_path.iterdir()):
        before = path.read_bytes()
        with pytest.raises(LedgerError, match="not a database|not a ledger|in format 2"):
            Ledger(path)
        assert path.read_bytes() == before


def test_a_busy_ledger_fails_clearly_and_the_retry_works(ledger, monkeypatch):
    monkeypatch.setattr(ledger_file, "WAIT_SECONDS", 0)
    key = ledger.propose(TWO, asker="Dev").key
    busy = ledger_file.transaction(ledger.path, write=True)
    with busy, pytest.raises(LedgerError, match="locked"):
        ledger.confirm(key, approver="Asha", dry_run=False)
    assert ledger.confirm(key, approver="Asha", dry_run=False).outcome == "done"


@pytest.mark.parametrize("guards", [Guards(), Guards(False, False, False)])
def test_the_tool_is_held_until_a_yes_and_then_runs_once(ledger, guards):
    turn = ask(ledger, guards=guards)
    assert (turn.status, counts(ledger)) == ("held", (7, 0))
    for _ in range(2):
        assert turn.proposals[0].answer("yes").fact == "Moved 2 HEADPHONES from AIRPORT to CENTRAL."
    assert outcomes(ledger) == ["proposed", "done"]
    reads = Counter(store.tools(ledger=ledger, asker="Dev"))
    call = reads.serve_one("check_inventory", {"sku": "HEADPHONES", "storeId": "CENTRAL"})
    assert call.result["available"] == 2


def test_the_tools_own_function_only_proposes(ledger):
    store.tools(ledger=ledger, asker="Dev")[-1].function(**ARGUMENTS)
    assert (outcomes(ledger), counts(ledger)) == (["proposed"], (7, 0))


def test_a_late_yes_is_refused_if_the_stock_has_gone(ledger):
    first, second = (ask(ledger, ARGUMENTS | {"qty": 5}).proposals[0] for _ in range(2))
    assert [first.answer("yes").outcome, second.answer("yes").outcome] == ["ran", "rejected"]
    assert counts(ledger) == (2, 5)


def test_every_kind_of_refusal_is_on_record(ledger):
    ask(ledger, approve=lambda proposal: "yes please")
    for wrong in ({"qty": 50}, {"qty": -5}, {"to": "MOON"}, {"approver": "Asha"}):
        ask(ledger, ARGUMENTS | wrong)
    ask(ledger, '{"sku": "HEADPH')
    rows = ledger.audit()
    assert outcomes(ledger) == ["proposed", "declined", *["rejected"] * 5]
    assert [row["approver"] for row in rows] == ["", "Asha", *[""] * 5]
    assert {row["asker"] for row in rows} == {"Dev"}
    for row, reason in zip(rows[2:], ["has 7", "not -5", "MOON", "approver", "JSON"], strict=True):
        assert reason in row["detail"]
    assert counts(ledger) == (7, 0)


def test_a_quantity_that_nobody_gave_is_refused_on_record(ledger):
    model = Scripted(ToolCall("propose_transfer", ARGUMENTS))
    tools = store.tools(ledger=ledger, asker="Dev")
    turn = run_turn(model, tools, "Move some headphones from Airport to Central.")
    assert (turn.proposals, outcomes(ledger)) == ([], ["rejected"])
    assert "How many" in turn.text and turn.text.endswith("Nothing was changed.")


def test_a_lost_ledger_is_reported_and_not_started_afresh(ledger):
    tools = store.tools(ledger=ledger, asker="Dev")
    approved, declined = (ask(ledger).proposals[0] for _ in range(2))
    ledger.path.unlink()
    assert approved.answer("yes").outcome == "failed"
    assert "could not be recorded" in declined.answer("no").fact
    assert "could not be recorded" in Counter(tools).serve_one("propose_transfer", {}).fact
    assert not ledger.path.exists()
