"""Talking to a model server over HTTP, with bounded waiting and errors that name the fix."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3

from . import forcing, wire
from .reply import Json, ModelError, Reply

MAX_REPLY_BYTES = 2_000_000
SOURCE_HEADER = "X-Reply-Source"  # set by the course server: recorded, live or scripted
LOOPBACK = ("127.0.0.1", "localhost", "::1")
RETRY = urllib3.Retry(
    total=2,
    connect=0,
    read=False,
    status_forcelist=(429, 500, 502, 503, 504, 529),
    allowed_methods=None,  # asking a model again is safe: only our own code runs tools
    backoff_factor=0.5,
    retry_after_max=10,
    raise_on_status=False,
)
FIXES = {
    400: "Check that this model supports tools and the settings that were sent.",
    401: "Check LLM_API_KEY.",
    403: "Check that LLM_API_KEY may use this model.",
    404: "Check LLM_MODEL and the address. On Ollama, `ollama pull` the model first.",
    429: "The server is limiting requests. Wait a little and ask again.",
    503: "The server is busy, or still loading its model. Wait a little and ask again.",
}
FIXES_BY_WORDS = {  # a 400 has many causes, and only the server's words tell them apart
    "context (size|length|window)": "Send less, or give the server a larger context.",
    "unsupported.*temperature": "Leave it out of connect() and LLM_OPTIONS.",
}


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
    last_source: str = field(default="not asked yet", init=False, repr=False)

    def __post_init__(self) -> None:
        self.options = {key: value for key, value in self.options.items() if value is not None}

    @property
    def label(self) -> str:
        """Who gave the last response that was read, such as "smollm3-3b, recorded"."""
        return f"{self.model}, {self.last_source}"

    @property
    def url(self) -> str:
        """Where to post in the OpenAI-compatible format."""
        return self.base_url + "/chat/completions"

    @property
    def native_url(self) -> str:
        """Where to post in Ollama's own format."""
        return self.base_url.removesuffix("/v1") + "/api/chat"

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": Secret(f"Bearer {self.api_key}")} if self.api_key else {}

    def __call__(
        self, messages: list[Json], tools: list[Json] | None = None, tool_choice: str = "auto"
    ) -> Reply:
        with self.post(self.request(messages, tools or [], tool_choice)) as response:
            reply = wire.read_reply(self.api, self.read(response))
        return self.labelled(reply, response, tool_choice)

    def request(self, messages: list[Json], tools: list[Json], tool_choice: str = "auto") -> Json:
        body = wire.write_request(self.api, self.model, messages, tools, tool_choice, self.options)
        if tools and self.forces(tool_choice):
            named = [tool for tool in tools if tool["function"]["name"] == tool_choice]
            schema = forcing.calls_schema(named or tools)
            as_format = {"type": "json_schema", "json_schema": {"name": "call", "schema": schema}}
            body |= {"format": schema} if self.api == "ollama" else {"response_format": as_format}
        return body

    def forces(self, tool_choice: str) -> bool:
        return self.force_by_schema and tool_choice not in ("auto", "none")

    def labelled(self, reply: Reply, response: Any, tool_choice: str = "auto") -> Reply:
        reply.model, reply.source = self.model, self.source(response)
        return forcing.with_calls(reply) if self.forces(tool_choice) else reply

    def source(self, response: Any) -> str:
        """Whether a response was recorded, live or scripted."""
        return response.headers.get(SOURCE_HEADER, "live")

    def post(self, body: Json) -> requests.Response:
        """Send a request. The response's body is left to be read through `pieces` or `read`."""
        try:
            return self._session.post(
                self.native_url if self.api == "ollama" else self.url,
                data=json.dumps(body).encode(),
                headers={"Content-Type": "application/json", **self.headers},
                timeout=(min(10, self.timeout), self.timeout),
                stream=True,
                allow_redirects=False,
            )
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self.unreachable(error) from None

    def pieces(self, response: requests.Response) -> Iterator[bytes]:
        """A response's bytes as they arrive, within the limits on time and size."""
        if response.raw.closed:  # a plain requests.post has read it all already
            yield response.content
            return
        deadline, size = time.monotonic() + self.timeout, 0
        try:
            while piece := response.raw.read1(65536, decode_content=True):
                size += len(piece)
                if size > MAX_REPLY_BYTES:
                    raise ModelError("The reply passed 2 MB and was dropped. Try another model.")
                if time.monotonic() > deadline:
                    raise self.unreachable(TimeoutError())
                yield piece
        except urllib3.exceptions.HTTPError as error:
            raise self.unreachable(error) from None

    def read(self, response: requests.Response) -> Any:
        """The JSON in a response. If the server sent an error, raise it in plain words."""
        return self.decode(response, b"".join(self.pieces(response)))

    def decode(self, response: Any, data: bytes) -> Any:
        """`read`, for a response from any HTTP library whose body has been fetched already."""
        try:
            body = json.loads(self.without_key(data))
        except (ValueError, RecursionError):
            body = None
        said, status = wire.error_in(body), response.status_code
        if status == 200 and body is not None and not said:
            self.last_source = self.source(response)
            return body
        if said and SOURCE_HEADER in response.headers and status == 424:
            raise ModelError(said)  # the course server's own advice, whole as it is
        said = ascii(said[:300]) if said else "no explanation in JSON"
        fix = FIXES.get(status, "Check the address in LLM_BASE_URL, or try again later.")
        fix = next((f for words, f in FIXES_BY_WORDS.items() if re.search(words, said, re.I)), fix)
        raise ModelError(f"The model server sent status {status}, with {said}. {fix}")

    def without_key(self, data: bytes) -> bytes:
        """Servers quote a wrong key back. (A short one is a placeholder, such as "ollama".)"""
        return data.replace(self.api_key.encode(), b"(hidden)") if len(self.api_key) > 7 else data

    def unreachable(self, error: Exception) -> ModelError:
        server = f"The model server at {urlsplit(self.base_url).netloc}"
        if isinstance(error, TimeoutError | requests.Timeout | urllib3.exceptions.TimeoutError):
            return ModelError(
                f"{server} did not finish within {self.timeout:g} seconds. "
                "Ask again, or raise LLM_TIMEOUT."
            )
        return ModelError(
            f"{server} could not be reached, or broke off ({type(error).__name__}). "
            "Check that it is running, and check LLM_BASE_URL or OLLAMA_HOST."
        )

    @cached_property
    def _session(self) -> requests.Session:
        session = requests.Session()
        session.trust_env = urlsplit(self.base_url).hostname not in LOOPBACK  # proxies, chiefly
        session.auth = lambda request: request  # never let ~/.netrc replace the key
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=RETRY))
        return session
