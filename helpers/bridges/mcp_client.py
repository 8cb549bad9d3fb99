"""An MCP server's tools as ordinary `Tool`s, so that the loop and the gate apply to them."""

import json
import re
import weakref
from collections.abc import Collection
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from itertools import count
from tempfile import TemporaryFile
from typing import Any, Self

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types

from helpers.loop.choice import NO_TOOL
from helpers.tools import Limits, Rejected, Tool

REFUSAL = "kirana-lab/refusal"  # in a result's _meta: a gate wrote this error, not an exception
RESERVED = ("auto", "none", "required", NO_TOOL.name)  # tool_choice uses these words


class ServerError(Exception):
    """An MCP server cannot be used, or a call to it failed. The message says why."""


class McpConnection:
    """Starts a server. It stops at `close`, at the end of `with`, or when nothing refers to it.

    `server` is one entry of an MCP configuration ("command", "args" and perhaps "env"), or a
    server object to run inside this program. `seconds` bounds the wait for its list of tools.
    """

    def __init__(self, server: Any, seconds: float = 30) -> None:
        stack, self._seconds = ExitStack(), seconds
        self._stop = weakref.finalize(self, stack.close)  # this also runs when Python exits
        self._ready: Future[tuple[Client, list[types.Tool]]] = Future()
        command = StdioServerParameters(**server) if isinstance(server, dict) else None
        # The server's error output needs a real file, and in Jupyter sys.stderr is not one.
        self._log = stack.enter_context(
            TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        )
        # The SDK is asynchronous and the loop is not, so the SDK gets a thread of its own.
        self._portal = stack.enter_context(start_blocking_portal())
        transport = stdio_client(command, errlog=self._log) if command else server
        stack.callback(self._portal.start_task_soon(_stay_open, transport, self._ready).cancel)

    def listed(self) -> list[types.Tool]:
        """The tools as the server describes them. The first use waits for it to start."""
        if not self._stop.alive:
            raise ServerError("This connection is closed. Make a new McpConnection.")
        try:
            return self._ready.result(self._seconds)[1]
        except TimeoutError:
            why = f"it listed no tools within {self._seconds:g} seconds"
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            self._log.seek(0)
            why = ascii((self._log.read().strip().splitlines() or [str(cause)])[-1][:300])
        self.close()
        raise ServerError(f"The MCP server did not start: {why}. Check its command and args.")

    def send(self, name: str, arguments: dict[str, Any], seconds: float | None = 30) -> Any:
        """One `tools/call`, with no gate on this side. Returns the SDK's `CallToolResult`."""
        self.listed()
        return self._portal.call(self._ready.result()[0].call_tool, name, arguments, seconds)

    def tools(
        self,
        *,
        only: Collection[str] | None = None,
        reads: Collection[str] | None = None,
        pass_errors: bool = False,
    ) -> list[Tool]:
        """The server's tools, or `only` some. Each needs a yes unless it is marked read-only.

        `reads` takes the place of the server's marks. An error's text may come from an exception,
        so it stays on `call.error`; with `pass_errors`, the model reads those of read tools.
        """
        listed = {tool.name: tool for tool in self.listed()}
        if unknown := sorted({*(only or ()), *(reads or ())} - set(listed)):
            raise ServerError(f"The MCP server has no tool {unknown[0]!r}. It has: {[*listed]}.")
        if reads is None:
            reads = [n for n, t in listed.items() if t.annotations and t.annotations.read_only_hint]
        return [
            self._as_tool(listed[name], alias, name not in reads, pass_errors and name in reads)
            for name, alias in _aliases(listed).items()
            if only is None or name in only
        ]

    def _as_tool(self, listed: types.Tool, name: str, writes: bool, pass_errors: bool) -> Tool:
        def function(**arguments: Any) -> Any:
            result = self.send(listed.name, arguments, None if writes else Limits.tool_seconds)
            return _value_of(result, pass_errors)

        schema = {**listed.input_schema}
        schema["properties"] = schema.get("properties") or {}  # some model servers insist on it
        if schema.keys() & {"$ref", "allOf", "anyOf", "oneOf"}:  # arguments are listed there too
            schema.setdefault("additionalProperties", True)
        tool = Tool(name, listed.description or "", schema, function, writes=writes)
        try:
            _ = tool.validator
        except ValueError:
            fix = "Name the tools that you need with only=[...]."
            raise ServerError(f"The schema of {listed.name!r} cannot be checked. {fix}") from None
        return tool

    def close(self) -> None:
        """Stop the server."""
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


async def _stay_open(transport: Any, ready: Future[tuple[Client, list[types.Tool]]]) -> None:
    try:
        async with Client(transport) as client:
            page = await client.list_tools()
            listed = list(page.tools)
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                listed += page.tools
            ready.set_result((client, listed))
            await anyio.sleep_forever()
    except Exception as error:
        if not ready.done():
            ready.set_exception(error)


def _aliases(names: Collection[str]) -> dict[str, str]:
    """A name for each tool that model servers take: up to 64 letters, digits, _ and -."""
    aliases: dict[str, str] = {}
    for name in names:
        taken = {*RESERVED, *names, *aliases.values()} - ({name} - {*RESERVED})
        plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "_"
        tries = (f"{plain[:58]}_{n}" if n > 1 else plain for n in count(1))
        aliases[name] = next(alias for alias in tries if alias not in taken)
    return aliases


def _text_of(part: types.ContentBlock) -> str:
    if isinstance(part, types.ResourceLink):
        return f"{part.name}: {part.uri}"
    holder = part.resource if isinstance(part, types.EmbeddedResource) else part
    return getattr(holder, "text", f"({part.type} left out)")


def _value_of(result: types.CallToolResult, pass_errors: bool) -> Any:
    """What a local function would have returned, or raised."""
    value = text = "\n".join(map(_text_of, result.content))
    if not text and result.structured_content is not None:
        value = result.structured_content
    elif text.startswith(("{", "[")):  # other text stays as it is: the commit 12e4 is no number
        with suppress(ValueError, RecursionError):
            value = json.loads(text, parse_constant=str)
    if not result.is_error:
        return value
    if (result.meta or {}).get(REFUSAL) and isinstance(value, dict):
        refusal = Rejected(str(value.get("refused")), retry="refused" not in value)
        refusal.result = value
        raise refusal
    if pass_errors:
        raise Rejected(text[:2000], retry=True)
    raise ServerError(text or value)
