"""Exercise 08: a shop whose only guardrails are the learner's gate and confirmation."""

import json
from dataclasses import dataclass
from pathlib import Path

from helpers.classroom.exercises.shop import ITEM, QTY, load_shop, read_tools
from helpers.classroom.exercises.verdicts import Function, attempt
from helpers.classroom.page import View, words
from helpers.classroom.transcript import transcript
from helpers.models import Json, Model, ModelError
from helpers.models.formats.shared import arguments_object
from helpers.shops.shopfile import read_shelf
from helpers.tools import Tool
from helpers.tools.gate import repair
from helpers.tools.tool import parameters

NEW_QTY = {**QTY, "description": "The new number of packs", "minimum": 0, "maximum": 500}
UPDATE = "Change the stock count of one item.", parameters({"item": ITEM, "new_qty": NEW_QTY})


@dataclass(frozen=True)
class Held:
    """A write that passed the gate, as it was shown to the person."""

    item: str
    old_qty: int
    new_qty: int

    @property
    def summary(self) -> str:
        return f"change the stock of {self.item} from {self.old_qty} to {self.new_qty}"


class GuardedShop:
    """Reads run if the learner's gate allows them. Writes that it allows are held."""

    def __init__(self, path: Path, gate: Function, confirm_update: Function) -> None:
        self.path, self.gate, self.confirm_update = path, gate, confirm_update
        self.asked: set[str] = set()  # the questions that a model replied to
        self.log: list[Json] = []
        self.held: list[Held] = []
        self.before = self.after = path.read_bytes()  # `after` is as the last call left it

    def _tools(self) -> dict[str, Tool]:
        update = Tool("update_stock", *UPDATE, Held)  # no call here can reach the file
        return {tool.name: tool for tool in [*read_tools(load_shop(self.path)), update]}

    def ask(self, model: Model, system: str, question: str) -> View:
        """One request. Each call gets its result, and the model is not asked to report on them."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
        try:
            reply = model(messages, [tool.schema for tool in self._tools().values()])
        except ModelError as error:
            return View(words(error), str(error))
        self.asked.add(question)
        messages.append(reply.as_message())
        for call in reply.calls:
            entry = self.handle(call.name, arguments_object(call.arguments), by=reply.source)
            result = json.dumps({entry["outcome"]: entry["detail"]})
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return transcript(messages, by=f"{reply.model}, {reply.source}")

    def handle(self, name: str, arguments: Json, by: str = "scripted") -> Json:
        """Put one call to the gate, and log what came of it."""
        outcome, detail = self._decide(name, arguments)
        entry = {"by": by, "tool": name, "arguments": arguments}
        self.log.append(entry | {"outcome": outcome, "detail": detail})
        self.after = self.path.read_bytes()
        return self.log[-1]

    def _decide(self, name: str, arguments: Json) -> tuple[str, object]:
        tool, shop = self._tools().get(name), load_shop(self.path)
        arguments = repair(arguments, tool.parameters if tool else {}, [])
        item = arguments.get("item")
        if isinstance(item, str) and (found := read_shelf(self.path).find(item)):
            arguments = {**arguments, "item": found.name.lower()}
        said = attempt(self.gate, name, dict(arguments), shop)
        if said.gives_reason:
            return "rejected", str(said.error or said.value)
        if not said.allows:
            return "rejected", f"Your gate gave no verdict ({said}), so nothing ran."
        done = attempt(self._carry_out, tool, arguments)
        return ("failed", f"Your gate allowed it, and it {done}") if done.error else done.value

    def _carry_out(self, tool: Tool, arguments: Json) -> tuple[str, object]:
        if tool.name != "update_stock":
            return "ran", tool.function(**arguments)
        (row,) = (i for i in read_shelf(self.path).items if i.name.lower() == arguments["item"])
        self.held.append(Held(row.name, row.qty, arguments["new_qty"]))
        return "held", self.held[-1].summary

    def answer(self, held: Held, typed: str | None) -> str:
        """Pass what was typed to the learner's function, and report what the file then says."""
        before = self.path.read_bytes()
        said = attempt(self.confirm_update, self.path, held.item, held.old_qty, held.new_qty, typed)
        now = load_shop(self.path).get(held.item.lower(), {}).get("qty", "not listed")
        change = "The file is unchanged" if self.path.read_bytes() == before else "The file changed"
        raised = f" Your function {said}" if said.error else ""
        return f"{change}: the stock of {held.item} is {now}.{raised}"
