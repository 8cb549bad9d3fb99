"""One turn, run on a thread of its own so that the controls stay alive while a model thinks."""

import threading
from collections.abc import Callable

from helpers.classroom.demo.switches import Switches
from helpers.classroom.fault_menu import FAULTS, boxes_of
from helpers.loop import Turn, run_turn
from helpers.loop.history import opening
from helpers.loop.turn import Event
from helpers.models import Model, ModelError
from helpers.tools import Limits, Proposal


class Playing:
    """`boxes` grows as the turn goes on. `changed` is called, from the thread, each time."""

    def __init__(self, switches: Switches, model: Model, changed: Callable[[], object]) -> None:
        self.switches, self._changed, self.tools = switches, changed, switches.tools()
        self._model, self._limits = model, Limits(**getattr(model, "budget", {}))
        if fault := FAULTS.get(switches.fault):
            sound = switches.cue.script(self.tools) if switches.is_scripted else model
            self._model, self._limits = fault.wrap(sound, switches.cue), fault.limits
        first = opening(switches.question, "", (), self._limits)
        self.turn = Turn(switches.question, messages=first)
        self.boxes = boxes_of(self.turn, self._model)
        self.finished = self._dropped = False
        self.thread = threading.Thread(target=self.run, daemon=True)

    def drop(self) -> None:
        """Nobody is watching any more: stop at the next event, and refuse any write."""
        self._dropped = True
        for proposal in self.turn.proposals:
            proposal.answer(None)

    def answer(self, proposal: Proposal, typed: str) -> str:
        """Pass on what was typed, and bring what the customer reads up to date."""
        fact = proposal.answer(typed).fact
        self.boxes = [*self.boxes[:-1], boxes_of(self.turn, self._model)[-1]]
        self._changed()
        return fact

    def _heard(self, event: Event) -> None:
        if self._dropped:
            raise ModelError("A newer turn has taken this one's place.")
        self.turn.events.append(event)
        self.boxes = boxes_of(self.turn, self._model)
        self._changed()

    def run(self) -> "Playing":
        try:
            self.turn = run_turn(
                self._model,
                self.tools,
                self.switches.question,
                speaker=self.switches.speaker,
                guards=self.switches.guards,
                limits=self._limits,
                on_event=self._heard,
            )
        except Exception as error:  # on this thread it would show nowhere
            self.turn.stop("model_error", f"{type(error).__name__}: {error}")
        if not self.turn.why:
            self.boxes = boxes_of(self.turn, self._model)
        self.finished = True
        self._changed()
        return self
