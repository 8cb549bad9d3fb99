"""`kirana-lab doctor`: check the set-up, and name the fix for each problem."""

import sys
from importlib.util import find_spec

from helpers.cli.terminal import show
from helpers.loop import run_turn
from helpers.models import ModelError, connect
from helpers.course import pin, runtime
from helpers.paths import data_file
from helpers.shops import kirana

QUESTION = "What do 4 rice 5kg cost?"  # a question that the lessons have recorded
PACKAGES = ("jupyterlab", "ipykernel", "ipywidgets", "pandas", "matplotlib", "openai", "mcp")


def packages() -> str:
    if missing := [name for name in PACKAGES if not find_spec(name)]:
        raise ValueError(f"{', '.join(missing)} not found. Run: pip install -r requirements.txt")
    return f"all found, on Python {sys.version.split()[0]}"


def shop_file() -> str:
    count = len(kirana.Kirana(data_file("kirana.csv")).file.shelf().items)
    return f"{count} items in data/kirana.csv"


def recordings() -> str:
    tools = [tool.schema for tool in kirana.tools()]
    try:
        connect(mode="recorded")([{"role": "user", "content": QUESTION}], tools)
    except ModelError as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"{cause} Restore data/recordings, or get the course afresh.") from None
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
    return f"{model.model} replied and called a tool"


def doctor() -> int:
    problems = 0
    for check in (packages, shop_file, recordings, live_model):
        try:
            mark, said = "ok", check()
        except (ValueError, ModelError) as error:
            mark, said, problems = "PROBLEM", str(error), problems + 1
        show(f"{mark:8}{check.__name__.replace('_', ' ')}: {said}".replace("\n", "\n" + " " * 8))
    return 1 if problems else 0
