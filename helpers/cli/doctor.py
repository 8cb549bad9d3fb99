"""`kirana-lab doctor`: check the set-up, and name the fix for each problem."""

import sys
from importlib.util import find_spec

from helpers import connect
from helpers.cli import own_copy
from helpers.cli.terminal import show
from helpers.course import pin, runtime
from helpers.course.recordings import being_made
from helpers.loop import run_turn
from helpers.models import ModelError
from helpers.paths import SHIPPED, learners_course
from helpers.shops import kirana
from helpers.shops.shopfile import read_shelf

QUESTION = "What do 4 rice 5kg cost?"  # a question that the lessons have recorded
PACKAGES = ("jupyterlab", "ipykernel", "ipywidgets", "pandas", "matplotlib", "openai", "mcp")


def packages() -> str:
    if missing := [name for name in PACKAGES if not find_spec(name)]:
        raise ValueError(f"{', '.join(missing)} not found. Run: pip install -r requirements.txt")
    return f"all found, on Python {sys.version.split()[0]}"


def shop_file() -> str:
    count = len(read_shelf(learners_course() / "data/kirana.csv").items)
    return f"{count} items in data/kirana.csv"


def lesson_data() -> str:
    """A recording is found by all that the model saw, and it saw prices and stock."""
    if edited := [name for name in own_copy.edited_in(SHIPPED) if name.startswith("data/")]:
        raise ValueError(
            f"edited in {SHIPPED}, so lessons may miss their recordings: {', '.join(edited)}\n"
            "Copy out what you want to keep, then run `git restore data` there. "
            "If you have recorded the lessons again, commit the change."
        )
    ours, theirs = own_copy.files_in(SHIPPED), own_copy.files_in(learners_course())
    if differ := [n for n in ours if n.startswith("data/") and theirs.get(n) != ours[n]]:
        raise ValueError(
            f"not the course's version, so lessons may miss their recordings: {', '.join(differ)}\n"
            "Rename what you want to keep, and start the course again to get the original. "
            "`kirana-lab ask --csv FILE` reads a shop file of your own."
        )
    return "as it was when the lessons were recorded"


def recordings() -> str:
    model = connect(mode="record" if being_made() else "recorded", api="openai")
    turn = run_turn(model, kirana.tools(SHIPPED / "data/kirana.csv"), QUESTION)
    if turn.status == "model_error":
        cause = turn.text.splitlines()[0]
        raise ValueError(f"{cause} Restore data/recordings, or get the course afresh.")
    return "replayed over HTTP"


def live_model() -> str:
    model = connect()
    if model.model == pin.NAME:
        if not runtime.available():
            return f"not installed. Every lesson works without it.\n{runtime.HOW}"
        model = connect(mode="live")
    turn = run_turn(model, kirana.tools(), QUESTION)
    if turn.status == "model_error":
        raise ValueError(turn.text)
    if not turn.calls:
        raise ValueError(
            f"{model.model} replied, but called no tool. Set LLM_MODEL to one that can."
        )
    worked = f"{model.model} called {turn.calls[0].name} through the {model.api} API"
    if not any(call.outcome == "ran" for call in turn.calls):
        raise ValueError(f"{worked}, but the gate refused it: {turn.calls[0].content}")
    refused = model.lacks - connect().lacks
    without = f" The server refused, so it went without: {', '.join(sorted(refused))}."
    return f"{worked}, and the call ran.{without if refused else ''}"


def doctor() -> int:
    show(f"Checking {learners_course()}")
    problems = 0
    for check in (packages, shop_file, lesson_data, recordings, live_model):
        try:
            mark, said = "ok", check()
        except (ValueError, ModelError) as error:
            mark, said, problems = "PROBLEM", str(error), problems + 1
        show(f"{mark:8}{check.__name__.replace('_', ' ')}: {said}".replace("\n", "\n" + " " * 8))
    return 1 if problems else 0
