"""One turn, run on a thread of its own so that the controls stay alive while a model thinks."""

import threading
from collections.abc import Callable

from helpers.classroom.demo.shops import SHOPS
from helpers.classroom.demo.switches import StandIn, Switches
from helpers.classroom.fault_menu import with_statuses
from helpers.classroom.transcript import entries
from helpers.loop import Turn, run_turn
from helpers.loop.turn import Event, opening
from helpers.models import Json, Model, ModelError, Reply
from helpers.tools import Proposal


class Playing:
    """`boxes` grows as the turn goes on. `changed` is called, from the thread, each time."""

    def __init__(self, switches: Switches, model: Model, changed: Callable[[], object]) -> None:
        self.switches, self._changed = switches, changed
        self.tools, shop = switches.tools(), SHOPS[switches.shop]
        self._stand_in = StandIn(shop.cue.call)
        speaker = self._stand_in if switches.is_scripted else model
        self._model = switches.injected.wrap(speaker, shop.cue)
        first = opening(switches.question, shop.system, (), switches.injected.limits)
        self._so_far = Turn(switches.question, messages=first)
        self.boxes = entries(self._so_far)
        self.proposals: list[Proposal] = []
        self.model_error = ""
        self.finished = self._dropped = False
        self.thread = threading.Thread(target=self._run, daemon=True)

    def drop(self) -> None:
        """Nobody is watching any more: ask the model nothing further, and refuse any write."""
        self._dropped = True
        for proposal in self.proposals:
            proposal.answer(None)

    def _ask(self, messages: list[Json], tools: list[Json]) -> Reply:
        reply = None if self._dropped else self._model(messages, tools)
        if reply is None or self._dropped:
            raise ModelError("A newer turn has taken this one's place.")
        return reply

    def _heard(self, event: Event) -> None:
        self._stand_in.hear(event)
        self._so_far.events.append(event)
        self.boxes = with_statuses(entries(self._so_far), self._model)
        self._changed()

    def _run(self) -> None:
        try:
            turn = run_turn(
                self._ask,
                self.tools,
                self.switches.question,
                system=SHOPS[self.switches.shop].system,
                guards=self.switches.guards,
                limits=self.switches.injected.limits,
                on_event=self._heard,
            )
        except Exception as error:  # on this thread it would show nowhere
            turn = self._so_far.stop("model_error", f"{type(error).__name__}: {error}")
        self.proposals = turn.proposals
        if turn.status == "model_error":
            self.model_error = turn.text
        else:
            self.boxes = with_statuses(entries(turn), self._model)
        self.finished = True
        self._changed()
