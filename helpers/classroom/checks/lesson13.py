"""Lesson 13's check: a scripted MCP client, with no gate, uses the learner's server."""

from mcp.server import MCPServer

from helpers.bridges.mcp_client import McpConnection
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.tools import Counter

TEA, SALT = "tea 250g", "salt 1kg"
TOOLS = ["packs_left(item)", "reserve(item, qty)"]
RANGE = "Give qty a range with Field(ge=1, le=10)."
RESERVATIONS = [  # in order: item, qty, the packs of it that are then left, and advice
    (TEA, 3, 8, "Take qty from stock[item], and let packs_left return the new number."),
    (TEA, 9, 8, "Reserve nothing if too few packs are left."),
    (TEA, 8, 0, "The last packs may be reserved too."),
    (SALT, 10, 30, RANGE),
    (SALT, 11, 30, RANGE),
    (SALT, -2, 30, RANGE),
    (SALT, True, 30, "Add strict=True to the Field, or true becomes 1."),
]


@check("stock_server")
def check_stock_server(stock_server: Function) -> Cases:
    made = attempt(stock_server)
    if not isinstance(made.value, MCPServer):
        yield case("stock_server()", "a server", made, "End with `return server`.", right=False)
        return
    with McpConnection(made.value) as server:
        tools = sorted(server.tools(), key=lambda tool: tool.name)
        names = [f"{t.name}({', '.join(t.parameters['properties'])})" for t in tools]
        advice = "Use these names, and put @server.tool(...) above each function."
        yield case("tools/list", TOOLS, names, advice)
        if names != TOOLS:
            return
        waiting = [tool.name for tool in tools if tool.needs_yes]
        yield case("needs a yes", ["reserve"], waiting, "Mark packs_left read-only, and no other.")
        bare = [tool.name for tool in tools if not tool.description.strip()]
        yield case("has no description", [], bare, "Give each function a docstring.")
        read = Counter(server.tools(reads=["packs_left"])).serve_one
        for item, qty, left, advice in RESERVATIONS:
            server.send("reserve", {"item": item, "qty": qty})
            tried, yours = f"reserve {qty} of {item}", read("packs_left", {"item": item}).result
            yield case(f"{tried}, then packs_left", {"packs_left": left}, yours, advice)
            if yours != {"packs_left": left}:
                return  # the later trials start from this stock
        yours = read("packs_left", {"item": "jam"}).result
        yield case("packs_left of jam", {"found": False}, yours, "Return a miss as a result.")
