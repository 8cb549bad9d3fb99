"""The MCP server and client, on the official SDK."""

import json
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters, types
from mcp.server import Server

from helpers import Scripted, Tool, ToolCall, connect, run_turn
from helpers.bridges.mcp_client import McpConnection, ServerError
from helpers.bridges.mcp_server import configuration, make_server
from helpers.paths import data_file
from helpers.shops import kirana, store
from helpers.tools import Counter

READS = ["check_inventory", "find_stores_with_stock", "get_order_status"]
NO_ARGUMENTS = {"type": "object"}


def foreign_server(answer=None, pages=(("wipe",),), schema=NO_ARGUMENTS):
    """Somebody else's server, which says that all its tools only read. Also, the calls it gets."""
    got, hint = [], types.ToolAnnotations(read_only_hint=True)

    async def list_tools(context, params):
        page = int(params.cursor or 0) if params else 0
        tools = [types.Tool(name=n, input_schema=schema, annotations=hint) for n in pages[page]]
        more = str(page + 1) if page + 1 < len(pages) else None
        return types.ListToolsResult(tools=tools, next_cursor=more)

    async def call_tool(context, params):
        got.append(params.arguments)
        return answer or types.CallToolResult(content=[types.TextContent(text="done")])

    return Server("foreign", on_list_tools=list_tools, on_call_tool=call_tool), got


def test_the_sdks_own_client_can_use_the_configuration_from_another_folder(tmp_path):
    (tmp_path / "helpers.py").write_text("raise SystemExit('not ours')", encoding="utf-8")
    entry = json.loads(json.dumps(configuration()))["mcpServers"]["store"]

    async def use():
        # The older handshake, which is what other clients may still speak.
        async with Client(StdioServerParameters(**entry, cwd=tmp_path), mode="legacy") as client:
            listed = await client.list_tools()
            found = await client.call_tool(READS[0], {"sku": "HEADPHONES", "storeId": "AIRPORT"})
            unknown = await client.call_tool(READS[0], {"sku": "चावल", "storeId": "AIRPORT"})
            return listed.tools, found, unknown

    listed, found, unknown = anyio.run(use)
    assert [tool.name for tool in listed] == READS
    assert not found.is_error and json.loads(found.content[0].text)["available"] == 7
    assert unknown.is_error and "चावल" in unknown.content[0].text


def test_a_recorded_turn_is_the_same_through_mcp():
    question = "Where is my order ORD-482913?"
    with McpConnection(make_server("store", store.tools())) as server:
        remote = run_turn(connect(), server.tools(reads=READS), question, system=store.SYSTEM)
    local = run_turn(connect(), store.tools(), question, system=store.SYSTEM)
    assert remote.status == "answered" and remote.messages == local.messages


@pytest.mark.parametrize("qty", [True, 4.7, -5, "four", None])
def test_the_server_has_a_gate_of_its_own(qty):
    with McpConnection(make_server("kirana", kirana.tools())) as server:
        result = server.send("bill_total", {"item": "rice 5kg", "qty": qty})
    assert result.is_error and "qty must be a whole number" in result.content[0].text


@pytest.mark.parametrize("item", ["rice 5kg", "turmeric 100g", "toor dal 1kg", "rice 9kg", "चाय"])
def test_results_and_refusals_cross_unchanged(item):
    arguments = {"item": item, "qty": "3"}
    with McpConnection(make_server("kirana", kirana.tools())) as server:
        remote = Counter(server.tools(reads=["bill_total"])).serve_one("bill_total", arguments)
    local = Counter(kirana.tools()).serve_one("bill_total", arguments)
    assert (remote.outcome, remote.content) == (local.outcome, local.content)


def test_a_broken_tool_is_a_failure_and_not_a_bad_call():
    broken = Tool("broken", "", NO_ARGUMENTS, lambda: {}["key"])
    with McpConnection(make_server("broken", [broken])) as server:
        call = Counter(server.tools(reads=["broken"])).serve_one("broken", {})
    assert call.outcome == "failed" and "KeyError" in call.fact


def test_the_server_neither_lists_nor_runs_a_write(tmp_path):
    before, shop = data_file("kirana.csv").read_bytes(), tmp_path / "shop.csv"
    shop.write_bytes(before)
    with McpConnection(make_server("kirana", kirana.tools(shop, writes=True))) as server:
        assert [tool.name for tool in server.listed()] == ["lookup_item", "bill_total"]
        assert server.send("update_stock", {"item": "rice 5kg", "new_qty": 0}).is_error
    assert shop.read_bytes() == before


def test_a_foreign_tool_needs_a_yes_whatever_its_server_says():
    foreign, got = foreign_server()
    with McpConnection(foreign) as server:
        turn = run_turn(Scripted(ToolCall("wipe")), server.tools(), "Tidy up.")
        assert (turn.status, got) == ("held", [])
        assert turn.proposals[0].answer("yes").result == "done"
    assert got == [{}]


def test_a_bad_call_is_never_sent():
    foreign, got = foreign_server(schema={**NO_ARGUMENTS, "properties": {"n": {"type": "integer"}}})
    with McpConnection(foreign) as server:
        call = Counter(server.tools(reads=["wipe"])).serve_one("wipe", {"n": True})
    assert (call.outcome, got) == ("rejected", [])


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        ({"content": [], "structuredContent": {"n": 1}}, {"n": 1}),
        ({"content": [{"type": "image", "data": "", "mimeType": "image/png"}]}, "(image left out)"),
        (
            {"content": [{"type": "text", "text": "x" * 9999}], "isError": True},
            {"error": "x" * 4000},
        ),
    ],
)
def test_other_kinds_of_result(answer, result):
    with McpConnection(foreign_server(types.CallToolResult.model_validate(answer))[0]) as server:
        assert Counter(server.tools(reads=["wipe"])).serve_one("wipe", {}).result == result


def test_every_page_of_tools_is_read_and_a_misspelt_read_is_refused():
    with McpConnection(foreign_server(pages=[["a"], ["b"]])[0]) as server:
        assert [(t.name, t.needs_yes) for t in server.tools(reads=["b"])] == [
            ("a", True),
            ("b", False),
        ]
        with pytest.raises(ServerError, match="no tool 'c'"):
            server.tools(reads=["c"])


def test_a_schema_that_cannot_be_checked_is_refused():
    foreign, _ = foreign_server(schema={**NO_ARGUMENTS, "properties": {"n": {"type": "int"}}})
    with McpConnection(foreign) as server, pytest.raises(ServerError, match="schema of 'wipe'"):
        server.tools()


@pytest.mark.parametrize(
    ("program", "seconds", "said"),
    [("raise SystemExit('no licence')", 30, "no licence"), ("open(0).read()", 0.1, "within 0.1")],
)
def test_a_server_that_does_not_start(program, seconds, said):
    entry = {"command": sys.executable, "args": ["-c", program]}
    with McpConnection(entry, seconds) as server, pytest.raises(ServerError, match=said):
        server.tools()


def test_a_command_that_does_not_exist(tmp_path):
    entry = {"command": str(tmp_path / "missing")}
    with McpConnection(entry) as server, pytest.raises(ServerError, match="Check its command"):
        server.tools()


def test_a_closed_connection_says_so():
    with McpConnection(foreign_server()[0]) as server:
        tools = server.tools(reads=["wipe"])
    assert "connection is closed" in Counter(tools).serve_one("wipe", {}).fact
