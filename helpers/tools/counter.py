"""The shop counter, where each call is checked, run or refused, and remembered."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from helpers.tools import gate
from helpers.tools.approval import Approver, Proposal
from helpers.tools.running import Job, attempt, notify, run_together
from helpers.tools.tool import Call, Limits, Rejected, Tool, Write, to_json


@dataclass
class Counter:
    """Serves the calls of one turn. Alone: `Counter(tools).serve_one("lookup_item", {...})`."""

    tools: Sequence[Tool]
    approve: Approver | None = None  # with nobody to ask, writes are held
    limits: Limits = field(default_factory=Limits)
    use_gate: bool = True
    skip_repeats: bool = True
    heard: list[str] | None = None  # the person's words and the results so far, if in a chat
    proposals: list[Proposal] = field(default_factory=list, init=False)
    repeats: int = field(default=0, init=False)  # replies that only repeated earlier calls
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
        if cut_off:  # a server may close the brackets itself, turning "qty": 12 into "qty": 1
            for call in calls:
                call.end("rejected", {"error": "The reply was cut off. Send the call again."})
            return
        most = self.limits.calls_per_reply
        reads: list[Job] = []
        for call in calls[most:]:
            call.end("skipped", {"skipped": f"Not run: at most {most} calls in one reply."})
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
            self.heard += [call.content for call in calls if call.outcome == "ran"]
        if all(call.outcome == "skipped" for call in calls):
            self.repeats += 1

    def reason_to_stop(self) -> str | None:
        for proposal in self.proposals:
            if proposal.call.outcome in ("held", "declined"):
                return proposal.call.outcome
        return "repeated_call" if self.repeats > self.limits.repeats else None

    def _admit(self, call: Call, allowed: Sequence[Tool]) -> Tool | None:
        """The tool to run, or None if the call was rejected or is a repeat."""
        tool = None
        try:
            tool = gate.find_tool(allowed, call.name)
            call.writes = tool.needs_yes
            call.arguments = gate.parse(call.arguments, call.repairs)
            if self.use_gate:
                call.arguments = gate.repair(call.arguments, tool.parameters, call.repairs)
                gate.validate(tool, call.arguments)
        except Rejected as refusal:
            if not self._is_repeat(call, offered=tool is not None):
                call.end("rejected", refusal.result, refusal.fact)
                if tool and tool.on_rejection:
                    notify(call, partial(tool.on_rejection, call))
            return None
        return None if self._is_repeat(call) else tool

    def _is_repeat(self, call: Call, offered: bool = True) -> bool:
        """A call that `tool_choice` ruled out may be made again once its tool is on offer."""
        key = json.dumps([call.name, call.arguments, offered], sort_keys=True, default=str)
        if self._seen.setdefault(key, call) is call or not self.skip_repeats:
            return False
        call.end("skipped", {"skipped": "You already made this call. Use its first result."})
        return True

    def _read(self, tool: Tool, arguments: dict[str, Any]) -> Any:
        self._check(tool, arguments)
        return tool.function(**arguments)

    def _check(self, tool: Tool, arguments: dict[str, Any]) -> None:
        if self.use_gate and tool.check_source and self.heard is not None:
            tool.check_source("\n".join(self.heard), **arguments)
        if self.use_gate and tool.check:
            tool.check(**arguments)

    def _propose(self, tool: Tool, call: Call) -> None:
        arguments = json.loads(to_json(call.arguments))  # a copy, which nothing else can alter
        ready = []

        def prepare() -> None:
            self._check(tool, arguments)
            plain = Write(f"{tool.name} {to_json(arguments)}", partial(tool.function, **arguments))
            ready.append(tool.prepare(**arguments) if tool.prepare else plain)

        attempt(tool, call, prepare, self.limits)  # notes a refusal or a failure on the call
        if ready:
            proposal = Proposal(tool, call, ready[0], self.limits)
            self.proposals.append(proposal)
            if self.approve and proposal.answer(self.approve(proposal)).outcome == "ran":
                # The data has changed, so reading it again is no longer a repeat.
                self._seen = {key: seen for key, seen in self._seen.items() if seen.writes}
