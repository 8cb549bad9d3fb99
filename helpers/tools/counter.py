"""The dispatcher: each call is checked, then run or refused, and remembered."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from . import gate
from .approval import Approver, Proposal
from .results import to_json
from .running import Job, finished, guarded, notify, run_together
from .tool import Call, Limits, Rejected, Tool, Write


@dataclass
class Counter:
    """Serves the calls of one turn. Alone: `Counter(tools).serve_one("lookup_item", {...})`."""

    tools: Sequence[Tool]
    approve: Approver | None = None  # with nobody to ask, writes are held
    limits: Limits = field(default_factory=Limits)
    use_gate: bool = True
    skip_repeats: bool = True
    heard: list[str] | None = None  # the person's words and the results so far, if in a chat
    question: str = ""  # the person's newest message, if in a chat
    proposals: list[Proposal] = field(default_factory=list, init=False)
    repeats: int = field(default=0, init=False)  # replies in a row that only repeated calls
    _made_up: list[set[str]] = field(default_factory=list, init=False)  # arguments, by reply
    _seen: dict[str, Call] = field(default_factory=dict, init=False)

    def serve_one(self, name: str, arguments: Any) -> Call:
        """Serve a call as a request of its own, never as a repeat."""
        call = Call(name, arguments)
        self._seen.clear()
        self.serve([call])
        return call

    def serve(
        self, calls: list[Call], allowed: Sequence[Tool] | None = None, cut_off: bool = False
    ) -> None:
        """Give every call an outcome and a result."""
        self._made_up.append(set())
        for call in calls:
            call.writes = any(tool.needs_yes for tool in self.tools if tool.name == call.name)
        if cut_off:  # a server may close the brackets itself, turning "qty": 12 into "qty": 1
            for call in calls:
                call.end("rejected", {"error": "The reply was cut off. Send the call again."})
            return
        most = self.limits.calls_per_reply
        reads: list[Job] = []
        too_many = f"Some calls were not run: the limit is {most} at once."
        for call in calls[most:]:
            call.end("skipped", {"skipped": too_many}, too_many)
        for call in calls[:most]:
            tool = self._admit(call, self.tools if allowed is None else allowed)
            if tool and tool.needs_yes:
                run_together(reads, self.limits)  # reads that came before it see the old data
                reads = []
                self._propose(tool, call)
            elif tool:
                reads.append((tool, call, partial(self._read, tool, call.arguments)))
        run_together(reads, self.limits)
        if self.heard is not None:
            self.heard += sources_in(calls)
        self.repeats = self.repeats + 1 if all(c.outcome == "skipped" for c in calls) else 0

    def reason_to_stop(self) -> str | None:
        for proposal in self.proposals:
            if proposal.call.outcome in ("held", "declined"):
                return proposal.call.outcome
        if any(self._made_up[-1] & earlier for earlier in self._made_up[:-1]):
            return "needs_details"
        return "repeated_call" if self.repeats > self.limits.repeats else None

    def _admit(self, call: Call, allowed: Sequence[Tool]) -> Tool | None:
        """The tool to run, or None if the call was rejected or is a repeat."""
        tool = None
        try:
            tool = gate.find_tool(allowed, call.name)
            call.arguments = gate.parse(call.arguments, call.repairs)
            if self.use_gate:
                call.arguments = gate.repair(call.arguments, tool.parameters, call.repairs)
                gate.validate(tool, call.arguments)
                self._check_sources(tool, call.arguments)
        except Rejected as refusal:
            if not self._is_repeat(call, passed=False):
                call.end("rejected", refusal.result, refusal.fact)
                if tool and tool.on_rejection:
                    notify(call, partial(tool.on_rejection, call))
            return None
        call.admitted = True
        return None if self._is_repeat(call, passed=True) else tool

    def _check_sources(self, tool: Tool, arguments: dict[str, Any]) -> None:
        if self.heard is not None and (names := gate.unheard(tool, arguments, self._heard)):
            self._made_up[-1].update(names)
            raise gate.made_up(tool, names[0], arguments[names[0]])

    @property
    def _heard(self) -> str:
        return "\n".join(self.heard or [])

    def _is_repeat(self, call: Call, passed: bool) -> bool:
        """A call that the gate once stopped is new if it passes now."""
        key = json.dumps([call.name, call.arguments, passed], sort_keys=True, default=str)
        if self._seen.setdefault(key, call) is call or not self.skip_repeats:
            return False
        call.repeat = True
        call.end("skipped", {"skipped": "You already made this call. Use its first result."})
        return True

    def _read(self, tool: Tool, arguments: dict[str, Any]) -> Any:
        self._check(tool, arguments)
        return tool.function(**arguments)

    def _check(self, tool: Tool, arguments: dict[str, Any]) -> None:
        if self.use_gate and tool.check_source and self.heard is not None:
            finished(tool.check_source(self._heard, **arguments))
        if self.use_gate and tool.check_question and self.question:
            finished(tool.check_question(self.question, **arguments))
        if self.use_gate and tool.check:
            finished(tool.check(**arguments))

    def _propose(self, tool: Tool, call: Call) -> None:
        arguments = json.loads(to_json(call.arguments))  # a copy, which nothing else can alter
        ready = []

        def prepare() -> None:
            self._check(tool, arguments)
            plain = Write(f"{tool.name} {to_json(arguments)}", partial(tool.function, **arguments))
            ready.append(finished(tool.prepare(**arguments)) if tool.prepare else plain)

        if guarded(call, prepare):
            proposal = Proposal(tool, call, ready[0], self.limits)
            self.proposals.append(proposal)
            if self.approve and proposal.answer(self.approve(proposal)).outcome == "ran":
                # The data has changed, so reading it again is no longer a repeat.
                self._seen = {key: seen for key, seen in self._seen.items() if seen.writes}


def said_by(calls: Sequence[Call]) -> list[str]:
    """What tools have said. An error that quotes a made-up argument is no source for it."""
    return [c.content if c.outcome == "ran" else c.fact for c in calls if not c.to_correct]


def sources_in(calls: Sequence[Call]) -> list[str]:
    """What a later argument may come from. The gate's own "from 1 to 100" is not a quantity."""
    return said_by([call for call in calls if call.admitted])
