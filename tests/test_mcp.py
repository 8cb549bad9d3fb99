"""The MCP server and client, on the official SDK."""

import json
import re
import subprocess
import sys

import anyio
import pytest
from filelock import FileLock
from mcp import Client, StdioServerParameters, types
from mcp.server import Server

from helpers import Scripted, Tool, ToolCall, run_turn
from helpers.bridges.mcp_client import McpConnection, ServerError
from helpers.bridges.mcp_server import configuration, make_server
from helpers.paths import data_file
from helpers.shops import kirana, store
from helpers.tools import Counter

READS = ["check_inventory", "find_stores_with_stock", "get_order_status"]
NO_ARGUMENTS = {"type": "object"}


def foreign_server(answer=None, pages=(("wipe",),), schema=NO_ARGUMENTS, read_only=True):
    """Somebody else's server, and a list of the calls that it gets."""
    got = []
    hint = None if read_only == "unmarked" else types.ToolAnnotations(read_only_hint=read_only)

    async def list_tools(context, params):
        page = int(params.cursor or 0) if params else 0
        tools = [types.Tool(name=n, input_schema=schema, annotations=hint) for n in pages[page]]
        more = str(page + 1) if page + 1 < len(pages) else None
        return types.ListToolsResult(tools=tools, next_cursor=more)

    async def call_tool(context, params):
        got.append((params.name, params.arguments))
        if isinstance(answer, Exception):
            raise answer
        return answer or types.CallToolResult(content=[types.TextContent(text="done")])

    return Server("foreign", on_list_tools=list_tools, on_call_tool=call_tool), got


def result_of(*content, **fields):
    return types.CallToolResult.model_validate({"content": content, **fields})


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.slow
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


def test_the_model_is_sent_the_same_turn_through_mcp():
    def ask(tools):
        model = Scripted(ToolCall("get_order_status", {"orderId": "ORD-482913"}), "It is ready.")
        return run_turn(model, tools, "Where is my order ORD-482913?", speaker="model")

    with McpConnection(make_server("store", store.tools())) as server:
        remote = ask(server.tools())
    local = ask(list(store.tools()))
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
    assert call.outcome == "failed" and "KeyError" not in f"{call.fact} {call.content} {call.error}"


def test_the_server_neither_lists_nor_runs_a_write(tmp_path):
    before, shop = data_file("kirana.csv").read_bytes(), tmp_path / "shop.csv"
    shop.write_bytes(before)
    with McpConnection(make_server("kirana", kirana.tools(shop, writes=True))) as server:
        assert [tool.name for tool in server.listed()] == ["lookup_item", "bill_total"]
        assert server.send("update_stock", {"item": "rice 5kg", "new_qty": 0}).is_error
    assert shop.read_bytes() == before


@pytest.mark.parametrize(
    ("read_only", "reads"), [("unmarked", None), (None, None), (False, None), (True, [])]
)
def test_a_tool_waits_for_a_yes_unless_it_is_known_to_read(read_only, reads):
    foreign, got = foreign_server(read_only=read_only)
    with McpConnection(foreign) as server:
        turn = run_turn(Scripted(ToolCall("wipe")), server.tools(reads=reads), "Tidy up.")
        assert (turn.status, got) == ("held", [])
        assert turn.proposals[0].answer("yes").result == "done"
    assert got == [("wipe", {})]


def test_each_name_suits_model_servers_and_reaches_its_own_tool():
    names = ["files.read", "files_read", "files/read", "auto", "no_tool", "चाय", "x" * 70, "x" * 71]
    foreign, got = foreign_server(pages=[names])
    with McpConnection(foreign) as server:
        tools = server.tools()
        turn = run_turn(
            Scripted([ToolCall(tool.name, "") for tool in tools], "Done."), tools, "Go."
        )
        assert server.tools(only=["files/read"])[0].name == tools[2].name
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.name) for tool in tools)
    assert tools[1].name == "files_read" and turn.status == "answered"
    for tool, name in zip(tools, names, strict=True):
        assert tool.parameters == {"type": "object", "properties": {}} and (name, {}) in got


@pytest.mark.parametrize("rule", ["allOf", "anyOf", "oneOf"])
def test_arguments_that_are_listed_deeper_in_the_schema(rule):
    schema = {**NO_ARGUMENTS, rule: [{"properties": {"n": {"type": "integer"}}}]}
    with McpConnection(foreign_server(schema=schema)[0]) as server:
        calls = [Counter(server.tools()).serve_one("wipe", {"n": n}) for n in (1, "one")]
    assert [call.outcome for call in calls] == ["ran", "rejected"]


@pytest.mark.parametrize("read_only", [True, False])
@pytest.mark.parametrize(
    "answer",
    [
        RuntimeError("password=hunter2"),
        result_of(text("password=hunter2"), isError=True),
        *(
            result_of(text(json.dumps({key: "password=hunter2"})), isError=True)
            for key in ("refused", "error", "failed")
        ),
    ],
)
def test_a_servers_error_reaches_neither_the_person_nor_the_model(answer, read_only):
    with McpConnection(foreign_server(answer, read_only=read_only)[0]) as server:
        model = Scripted(ToolCall("wipe"), "Sorry.")
        turn = run_turn(model, server.tools(), "Go.", approve=lambda proposal: "yes")
    assert turn.calls[0].outcome == "failed" and "hunter2" not in f"{turn.text} {turn.messages}"
    assert isinstance(answer, Exception) or "hunter2" in str(turn.calls[0].error)


@pytest.mark.parametrize(("read_only", "outcome"), [(True, "rejected"), (False, "failed")])
def test_errors_are_passed_on_request_but_a_failed_write_is_still_in_doubt(read_only, outcome):
    foreign, _ = foreign_server(result_of(text("No zone."), isError=True), read_only=read_only)
    with McpConnection(foreign) as server:
        call = Counter(server.tools(pass_errors=True), lambda _: "yes").serve_one("wipe", {})
    assert (call.outcome, "No zone." in call.content) == (outcome, read_only)
    assert "No zone." not in call.fact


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
        ({"content": [{"type": "resource", "resource": {"uri": "a:b", "text": "Hi"}}]}, "Hi"),
        (
            {"content": [{"type": "resource", "resource": {"uri": "a:b", "blob": ""}}]},
            "(resource left out)",
        ),
        ({"content": [{"type": "resource_link", "uri": "a:b", "name": "notes"}]}, "notes: a:b"),
        ({"content": [text("12e4")]}, "12e4"),
        ({"content": [text("one"), text("two")]}, "one\ntwo"),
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
    assert "connection is closed" in str(Counter(tools).serve_one("wipe", {}).error)


PROGRAM = """
import sys
from filelock import FileLock
from mcp.server import MCPServer
with FileLock(sys.argv[1]):
    MCPServer("held").run()
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["server = None; assert free()", "pass", "os._exit(0)"])
def test_no_server_outlives_a_connection_that_was_never_closed(ending, tmp_path):
    """As when a cell is run again, or its kernel is shut down or dies. The server holds a lock."""
    lock = str(tmp_path / "lock")
    entry = {"command": sys.executable, "args": ["-c", PROGRAM, lock]}
    client = f"""
import os
from filelock import FileLock, Timeout
from helpers.bridges.mcp_client import McpConnection
def free():
    try:
        with FileLock({lock!r}, timeout=0):
            return True
    except Timeout:
        return False
server = McpConnection({entry!r})
server.listed()
assert not free()
{ending}
"""
    subprocess.run([sys.executable, "-c", client], check=True, timeout=90)
    with FileLock(lock, timeout=30):
        pass


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """Gives the configuration of a server from PyPI, installed in a scratch environment."""
    folder, uv = tmp_path_factory.mktemp("servers"), [sys.executable, "-m", "uv", "--quiet"]
    python = str(folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    packages = ["mcp-server-time==2026.10.19", "mcp-server-git==2026.10.19"]
    packages.append("gitpython==3.2.1")  # 3.3 needs Git 2.42, and Debian 12 has 2.39
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *packages], check=True)
    return lambda module, *args: {"command": python, "args": ["-m", module, *args]}


@pytest.mark.slow
def test_the_public_time_server(public):
    noon = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Kolkata"}
    with McpConnection(public("mcp_server_time", "--local-timezone", "UTC")) as server:
        tools = server.tools()
        assert [(tool.name, tool.needs_yes) for tool in tools] == [
            ("get_current_time", False),
            ("convert_time", False),
        ]
        turn = run_turn(Scripted(ToolCall("convert_time", noon), "17:30."), tools, "Noon UTC?")
        assert turn.text == "17:30." and "T17:30" in turn.calls[0].result["target"]["datetime"]
        assert Counter(tools).serve_one("convert_time", {"time": "12:00"}).outcome == "rejected"
        mars = ("get_current_time", {"timezone": "Mars/Base"})
        kept = Counter(tools).serve_one(*mars)
        passed = Counter(server.tools(pass_errors=True)).serve_one(*mars)
    assert "Mars" in str(kept.error) and "Mars" not in kept.content + kept.fact
    assert passed.to_correct and "Mars" in passed.content


@pytest.mark.slow
def test_the_public_git_server(public, tmp_path):
    def git(*words):
        return subprocess.check_output(["git", "-C", tmp_path, *words], text=True).strip()

    git("init", "--quiet")
    git("config", "user.name", "Test")
    git("config", "user.email", "test@example.com")
    git("commit", "--quiet", "--allow-empty", "-m", "Open the shop")
    (tmp_path / "list.txt").write_text("rice", encoding="utf-8")
    with McpConnection(public("mcp_server_git", "--repository", str(tmp_path))) as server:
        tools = server.tools()

        def ask(name, **arguments):
            call = ToolCall(name, {"repo_path": str(tmp_path), **arguments})
            return run_turn(Scripted(call, "Here it is."), tools, "Please.")

        writes = {f"git_{each}" for each in ("add", "commit", "reset", "create_branch", "checkout")}
        assert len(tools) == 12 and {tool.name for tool in tools if tool.needs_yes} == writes
        assert "list.txt" in ask("git_status").calls[0].content
        assert "Open the shop" in ask("git_log", max_count="1").calls[0].content
        ask("git_add", files=["list.txt"]).proposals[0].answer("no")
        held = ask("git_add", files=["list.txt"])
        assert held.status == "held" and git("status", "--short") == "?? list.txt"
        held.proposals[0].answer("yes")
        ask("git_commit", message="Add the list").proposals[0].answer("yes")
        assert git("log", "-1", "--format=%s") == "Add the list" and not git("status", "--short")
        failed = ask("git_show", revision="no-such-branch")
    assert "no-such-branch" in str(failed.calls[0].error)
    assert "no-such-branch" not in failed.text + failed.calls[0].content
