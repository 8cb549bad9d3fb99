"""The ledger under real processes: one killed part-way through a write, and two that race."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from helpers.shops.store import Ledger, Transfer

# Confirms a transfer, and stops for good just before or just after the transaction is committed.
# Ballast overflows its page cache, so that the file is already changed when it is killed.
STALLING = """
import sqlite3, sys
from helpers.shops.store import Ledger

def stall():
    print("stalled", flush=True)
    sys.stdin.read()

class Stalling(sqlite3.Connection):
    def execute(self, statement, *values):
        if statement == "COMMIT" and sys.argv[2] == "before":
            super().execute("PRAGMA cache_size = 1")
            super().execute("CREATE TABLE ballast AS SELECT zeroblob(200000)")
            stall()
        return super().execute(statement, *values)

ledger, connect = Ledger(sys.argv[1]), sqlite3.connect
sqlite3.connect = lambda *args, **options: connect(*args, **options, factory=Stalling)
ledger.confirm("K", approver="Asha", dry_run=False)
stall()
"""
# Waits for the start, opens the ledger, and moves three chargers under each key.
RACING = """
import sys
from helpers.shops.store import Ledger, Transfer

print("ready", flush=True)
sys.stdin.read()
ledger = Ledger(sys.argv[1])
for n in range(10):
    key = f"{sys.argv[2]}{n}"
    ledger.propose(Transfer("CHARGER", "RIVERSIDE", "CENTRAL", 3), asker="Dev", key=key)
    print(ledger.confirm(key, approver="Asha", dry_run=False).outcome)
"""


@contextmanager
def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("when", "moved", "logged", "retry"),
    [("before", 0, ["proposed"], "done"), ("after", 2, ["proposed", "done"], "already done")],
)
def test_a_killed_writer_leaves_all_or_nothing(tmp_path, when, moved, logged, retry):
    path = tmp_path / "ledger.db"
    Ledger(path).propose(Transfer("HEADPHONES", "AIRPORT", "CENTRAL", 2), asker="Dev", key="K")
    untouched = path.read_bytes()
    with python(STALLING, path, when) as process:
        assert process.stdout.readline() == "stalled\n"
    assert path.read_bytes() != untouched

    ledger = Ledger(path)
    assert ledger.stock()["HEADPHONES"] == {"RIVERSIDE": 3, "CENTRAL": moved, "AIRPORT": 7 - moved}
    assert [row["outcome"] for row in ledger.audit()] == logged
    assert ledger.confirm("K", approver="Asha", dry_run=False).outcome == retry
    assert ledger.stock()["HEADPHONES"] == {"RIVERSIDE": 3, "CENTRAL": 2, "AIRPORT": 5}


# The same ten keys twice are ten transfers. Twenty keys want 60 chargers, and there are 40.
@pytest.mark.parametrize(("prefixes", "done"), [("aa", 10), ("ab", 13)])
def test_two_racing_processes(tmp_path, prefixes, done):
    path = tmp_path / "ledger.db"  # they race to create it, too
    with ExitStack() as stack:
        racers = [stack.enter_context(python(RACING, path, prefix)) for prefix in prefixes]
        assert [racer.stdout.readline() for racer in racers] == ["ready\n"] * 2
        for racer in racers:
            racer.stdin.close()
        told = [line for racer in racers for line in racer.stdout.read().splitlines()]
    ledger = Ledger(path)
    assert (len(told), told.count("done")) == (20, done)
    assert [row["outcome"] for row in ledger.audit()].count("done") == done
    assert [row["n"] for row in ledger.audit()] == list(range(1, 41))
    assert ledger.stock()["CHARGER"] == {
        "RIVERSIDE": 40 - 3 * done,
        "CENTRAL": 3 * done,
        "AIRPORT": 0,
    }
