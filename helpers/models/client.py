"""A model on a server: choosing what to send, and asking for less if the server refuses it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import requests

from . import forcing
from .formats import FORMATS, read_reply
from .reply import Json, Reply
from .strict import strict_tool
from .transport import SOURCE_HEADER, Refused, Transport


class Secret(str):
    """Text that hides itself when a cell shows the dictionary that holds it."""

    def __repr__(self) -> str:
        return "'(hidden)'"


@dataclass
class Connection:
    """A model on a server. Call it with messages and tool schemas, or post to `url` yourself."""

    model: str
    base_url: str = field(repr=False)
    api: str = "openai"  # the wire format that calling it uses
    api_key: str = field(default="", repr=False)
    options: Json = field(default_factory=dict, repr=False)  # fields that go with every request
    timeout: float = field(default=60, repr=False)
    force_by_schema: bool = field(default=False, repr=False)  # see forcing.py
    budget: Json = field(default_factory=dict, repr=False)  # the loop's limits, for a small model
    # What this server is known to refuse: "strict", "named", "required" or "none".
    lacks: frozenset[str] = field(default=frozenset(), repr=False)
    query: str = field(default="", repr=False)  # such as "?api-version=1"
    last_source: str = field(default="not asked yet", init=False, repr=False)

    def __post_init__(self) -> None:
        self.options = {key: value for key, value in self.options.items() if value is not None}

    @property
    def label(self) -> str:
        """Who gave the last response that was read, such as "smollm3-3b, recorded"."""
        return f"{self.model}, {self.last_source}"

    def url_for(self, api: str) -> str:
        root = self.base_url.removesuffix("/v1")
        base = {"ollama": root, "anthropic": root + "/v1"}.get(api, self.base_url)
        return base + FORMATS[api].PATH + self.query

    @property
    def url(self) -> str:
        """Where to post in the Chat Completions format."""
        return self.url_for("openai")

    @property
    def native_url(self) -> str:
        """Where to post in Ollama's own format."""
        return self.url_for("ollama")

    @property
    def headers(self) -> dict[str, str]:
        if not self.api_key:
            return {}
        azure = {"api-key": Secret(self.api_key)} if "api-version=" in self.query else {}
        return {"Authorization": Secret(f"Bearer {self.api_key}"), **azure}

    def headers_for(self, api: str) -> dict[str, str]:
        if api != "anthropic":
            return self.headers
        key = {"x-api-key": Secret(self.api_key)} if self.api_key else {}
        return {"anthropic-version": "2023-06-01", **key}

    @cached_property
    def transport(self) -> Transport:
        return Transport(self.base_url, self.api_key, self.timeout)

    def read(self, response: requests.Response) -> Any:
        """The JSON in a response. If the server sent an error, raise it in plain words."""
        body = self.transport.read(response)
        self.last_source = response.headers.get(SOURCE_HEADER, "live")
        return body

    def __call__(
        self, messages: list[Json], tools: list[Json] | None = None, tool_choice: str = "auto"
    ) -> Reply:
        return self.ask(messages, tools or [], tool_choice, {}, self.read_reply)

    def read_reply(self, response: requests.Response) -> Reply:
        return read_reply(self.api, self.read(response))

    def ask(
        self,
        messages: list[Json],
        tools: list[Json],
        choice: str,
        more: Json,
        read: Callable[[requests.Response], Reply],
    ) -> Reply:
        """Try the strongest request, then weaker ones. The loop enforces what the server won't."""
        url, headers = self.url_for(self.api), self.headers_for(self.api)
        sent: list[Json] = []
        for lacks in _ever_weaker(self.lacks, choice):
            if (body := self.request(messages, tools, choice, lacks) | more) in sent:
                continue
            sent.append(body)
            try:
                with self.transport.post(url, headers, body) as response:
                    reply = read(response)
            except Refused as refusal:
                if refusal.cause != "request":
                    raise
                last = refusal
            else:
                self.lacks = lacks
                return self.labelled(reply, response, choice)
        raise last

    def request(
        self,
        messages: list[Json],
        tools: list[Json],
        choice: str = "auto",
        without: frozenset[str] = frozenset(),
    ) -> Json:
        """The body to post, less what the server lacks and anything in `without`."""
        wire, lacks = FORMATS[self.api], self.lacks | without
        named = [tool for tool in tools if tool["function"]["name"] == choice]
        if named and "named" in lacks:
            tools, choice = named, "required"
        choice = "auto" if choice in lacks else choice
        forced: Json = {}
        if tools and self.forces(choice):
            forced = wire.schema_field(forcing.calls_schema(named or tools))
        if "strict" not in lacks and not self.force_by_schema:
            tools = [strict_tool(tool, all_required=self.api != "anthropic") for tool in tools]
        return wire.request(self.model, messages, tools, choice, self.options) | forced

    def forces(self, choice: str) -> bool:
        return self.force_by_schema and choice not in ("auto", "none")

    def labelled(self, reply: Reply, response: Any, choice: str = "auto") -> Reply:
        self.last_source = response.headers.get(SOURCE_HEADER, "live")
        reply.model, reply.source = self.model, self.last_source
        return forcing.with_calls(reply) if self.forces(choice) else reply


@dataclass
class Wrapper:
    """A model that stands in for a connection, and that the loop must treat in the same way."""

    connection: Connection

    @property
    def budget(self) -> Json:
        return self.connection.budget

    @property
    def force_by_schema(self) -> bool:
        return self.connection.force_by_schema


def _ever_weaker(known: frozenset[str], choice: str) -> list[frozenset[str]]:
    """What to do without, least first. Trying each tells what was refused, whatever the wording."""
    steps = {"auto": [], "none": [{"none"}], "required": [{"required"}]}
    weaker = steps.get(choice, [{"named"}, {"named", "required"}])
    return [known | less | loose for less in (set(), *weaker) for loose in (set(), {"strict"})]
