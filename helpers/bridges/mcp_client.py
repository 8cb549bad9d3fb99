"""An MCP server's tools as ordinary `Tool`s, so that the loop and the gate apply to them."""

import json
from collections.abc import Collection
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from tempfile import TemporaryFile
from typing import Any, Self

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types

from helpers.tools import Limits, Rejected, Tool


class ServerError(Exception):
    """An MCP server cannot be used. The message says why."""


class McpConnection:
    """Starts a server in the background. Close it when you are done, or use `with`.

    `server` is one entry of an MCP configuration ("command", "args" and perhaps "env"), or a
    server object to run inside this program. `seconds` bounds the wait for its list of tools.
    """

    def __init__(self, server: Any, seconds: float = 30) -> None:
        self._seconds, self._stack, self._closed = seconds, ExitStack(), False
        self._ready: Future[tuple[Client, list[types.Tool]]] = Future()
        command = StdioServerParameters(**server) if isinstance(server, dict) else None
        # The server's error output needs a real file, and in Jupyter sys.stderr is not one.
        self._log = self._stack.enter_context(
            TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        )
        # The SDK is asynchronous and the loop is not, so the SDK gets a thread of its own.
        self._portal = self._stack.enter_context(start_blocking_portal())
        transport = stdio_client(command, errlog=self._log) if command else server
        self._stack.callback(self._portal.start_task_soon(self._stay_open, transport).cancel)

    async def _stay_open(self, transport: Any) -> None:
        try:
            async with Client(transport) as client:
                page = await client.list_tools()
                listed = list(page.tools)
                while page.next_cursor:
                    page = await client.list_tools(cursor=page.next_cursor)
                    listed += page.tools
                self._ready.set_result((client, listed))
                await anyio.sleep_forever()
        except Exception as error:
            if not self._ready.done():
                self._ready.set_exception(error)

    def listed(self) -> list[types.Tool]:
        """The tools as the server describes them. The first use waits for it to start."""
        if self._closed:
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
        raise ServerError(f"The MCP server did not start: {why}. Check its command and args.")

    def send(self, name: str, arguments: dict[str, Any], seconds: float | None = 30) -> Any:
        """One `tools/call`, with no gate on this side. Returns the SDK's `CallToolResult`."""
        self.listed()
        return self._portal.call(self._ready.result()[0].call_tool, name, arguments, seconds)

    def tools(self, *, reads: Collection[str] = ()) -> list[Tool]:
        """Every tool needs a typed yes, except those that you name in `reads`.

        A server can mark its own tools read-only, but that is only its word.
        """
        names = [tool.name for tool in self.listed()]
        if unknown := sorted(set(reads) - set(names)):
            raise ServerError(f"The MCP server has no tool {unknown[0]!r}. It has: {names}.")
        return [self._as_tool(tool, tool.name not in reads) for tool in self.listed()]

    def _as_tool(self, listed: types.Tool, writes: bool) -> Tool:
        send = partial(self.send, listed.name, seconds=None if writes else 30)

        def function(**arguments: Any) -> Any:
            return _value_of(send(arguments))

        tool = Tool(
            listed.name, listed.description or "", listed.input_schema, function, writes=writes
        )
        try:
            _ = tool.validator
        except ValueError:
            raise ServerError(f"The schema of {tool.name!r} is not one we can check.") from None
        return tool

    def close(self) -> None:
        """Stop the server."""
        self._closed = True
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _value_of(result: types.CallToolResult) -> Any:
    """What a local function would have returned, or raised."""
    parts = [p.text if p.type == "text" else f"({p.type} left out)" for p in result.content]
    text = "\n".join(parts) if parts else json.dumps(result.structured_content)
    if result.is_error:
        text = text[: Limits.result_characters]
    value: Any = text
    with suppress(ValueError, RecursionError):
        value = json.loads(text, parse_constant=str)
    if not result.is_error:
        return value
    match value:
        case {"failed": str(why)}:
            raise RuntimeError(why)
        case {"refused": str(message)} | {"error": str(message)}:  # worded by a gate like ours
            refusal = Rejected(message, retry="refused" not in value)
            refusal.result = value
            raise refusal
    raise Rejected(text, retry=True)
