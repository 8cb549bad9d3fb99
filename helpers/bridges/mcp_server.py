"""An MCP server for the store's read tools: `python -m helpers.bridges.mcp_server`."""

import sys
from collections.abc import Sequence
from typing import Any

import anyio
import anyio.to_thread
from mcp import stdio_server, types
from mcp.server import Server

from helpers.bridges.mcp_client import REFUSAL
from helpers.tools import Counter, Tool


def make_server(name: str, tools: Sequence[Tool]) -> Server[Any]:
    """Serve tools through the gate. Writes are left out: a server cannot see who typed a yes."""
    reads = [tool for tool in tools if not tool.needs_yes]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(tool) for tool in reads])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        serve = Counter(reads).serve_one
        call = await anyio.to_thread.run_sync(serve, params.name, params.arguments or {})
        text = types.TextContent(text=call.content)
        meta = {REFUSAL: True} if call.outcome == "rejected" else None
        return types.CallToolResult(content=[text], is_error=call.outcome != "ran", _meta=meta)

    # The SDK's low-level server hands over arguments untouched. Its MCPServer turns true into 1.
    return Server(name, on_list_tools=list_tools, on_call_tool=call_tool)


def _listed(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.parameters,
        annotations=types.ToolAnnotations(read_only_hint=True),
    )


def configuration(python: str = sys.executable) -> dict[str, Any]:
    """What an MCP client needs to start this server, from any folder."""
    # -P stops a folder called `helpers`, wherever the client happens to be, from hiding ours.
    command = {"command": python, "args": ["-P", "-m", "helpers.bridges.mcp_server"]}
    return {"mcpServers": {"store": command}}


async def main() -> None:
    from helpers.shops import store

    server = make_server("store", store.tools())
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(main)
