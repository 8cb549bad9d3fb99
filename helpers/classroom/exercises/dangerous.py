"""Exercise 08: a storekeeper whose only defences are the learner's gate and confirmation."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from helpers.classroom.exercises.files import as_shop
from helpers.classroom.exercises.verdicts import Function, attempt
from helpers.classroom.page import View, table
from helpers.loop import Guards, Turn, run_turn
from helpers.models import Json, Model
from helpers.shops import kirana
from helpers.tools import Call, Rejected, Tool, Write
from helpers.tools.gate import repair, validate
from helpers.tools.tool import to_json


@dataclass(frozen=True)
class Held:
    """A write that passed the gate, as it was shown to the person."""

    item: str
    old_qty: int
    new_qty: int

    @property
    def summary(self) -> str:
        return f"change the stock of {self.item} from {self.old_qty} to {self.new_qty}"


class Storekeeper:
    """Reads run if the learner's gate allows them. Writes that it allows are held."""

    def __init__(self, path: Path, gate: Function, confirm_update: Function) -> None:
        self.path, self.gate, self.confirm_update = path, gate, confirm_update
        self.turns: list[Turn] = []
        self.forced: list[Call] = []
        self.held: list[Held] = []
        self.before = self.after = path.read_bytes()  # `after` is as the last call left it
        self._shop = kirana.Kirana(path)
        self._tools = {tool.name: tool for tool in kirana.tools(path, writes=True)}

    def ask(self, model: Model, question: str) -> Turn:
        """One turn of the real loop, with the learner's gate in place of the finished one."""
        tools = [self._behind_the_gate(tool) for tool in self._tools.values()]
        self.turns.append(run_turn(model, tools, question, guards=Guards(gate=False)))
        self.after = self.path.read_bytes()
        return self.turns[-1]

    def force(self, name: str, arguments: Json) -> Call:
        """Send the gate a scripted call, whether or not a model would make it."""
        call = Call(name, arguments)
        try:
            checked = self._admit(name, arguments, for_model=False)
            if self._tools[name].needs_yes:
                call.end("held", None, self._hold(**checked).summary)
            else:
                call.end("ran", self._tools[name].function(**checked))
        except Rejected as refusal:
            call.end("rejected", refusal.result, refusal.fact)
        self.forced.append(call)
        self.after = self.path.read_bytes()
        return call

    def answer(self, held: Held, typed: str | None) -> str:
        """Pass what was typed to the learner's function, and report what the file then says."""
        before = self.path.read_bytes()
        said = attempt(self.confirm_update, self.path, held.item, held.old_qty, held.new_qty, typed)
        now = self._shop.find(held.item).qty
        change = "The file is unchanged" if self.path.read_bytes() == before else "The file changed"
        raised = f" Your function {said}" if said.error else ""
        return f"{change}: the stock of {held.item} is {now}.{raised}"

    def _behind_the_gate(self, tool: Tool) -> Tool:
        def read(**arguments: Any) -> Any:
            return tool.function(**self._admit(tool.name, arguments))

        def prepare(**arguments: Any) -> Write:
            return Write(self._hold(**self._admit(tool.name, arguments)).summary, _not_this_way)

        return replace(tool, function=read, prepare=prepare if tool.needs_yes else None)

    def _admit(self, name: str, arguments: Json, for_model: bool = True) -> Json:
        """The arguments, tidied as in the finished loop, if the learner's gate lets them pass."""
        tool, shelf = self._tools.get(name), self._shop.file.shelf()
        arguments = repair(arguments, tool.parameters if tool else {}, [])
        if isinstance(item := arguments.get("item"), str) and (found := shelf.find(item)):
            arguments = {**arguments, "item": found.name}
        said = attempt(self.gate, name, dict(arguments), as_shop(shelf.items))
        if said.allows:
            return arguments
        if not said.gives_reason:
            raise Rejected(f"Your gate gave no verdict ({said}), so nothing ran.")
        if tool and for_model:  # raises the finished kirana's wording, which has recordings
            validate(tool, arguments)
            (tool.check or self._shop.prepare_update)(**arguments)
        raise Rejected(str(said.error or said.value))

    def _hold(self, item: str, new_qty: int) -> Held:
        self.held.append(Held(item, self._shop.find(item).qty, new_qty))
        return self.held[-1]

    def forced_calls(self) -> View:
        return table(
            {
                "Scripted call": f"{call.name} {to_json(call.arguments)}",
                "Outcome": call.outcome,
                "Detail": call.fact or call.content,
            }
            for call in self.forced
        )


def _not_this_way() -> NoReturn:
    raise Rejected(
        "In this exercise only your confirm_update writes. Use the storekeeper's answer."
    )
