"""Reading the response to a request that a lesson posts by hand."""

from typing import Any

import requests

from helpers.models import ModelError
from helpers.models.client import Connection
from helpers.models.transport import SOURCE_HEADER

NO_REPLY = "no reply to the last request"


class StandIn(dict[str, Any]):
    """An empty assistant message that no model wrote. A transcript says so."""

    earlier_source = NO_REPLY  # where the reply before this one came from


def read_json(llm: Connection, response: requests.Response) -> Any:
    """Like `response.json()`, but a server's failure is raised in plain words.

    A request with no recording is not a failure. It prints what to do, and gives a stand-in
    reply, so that the cells after it still run.
    """
    try:
        return llm.read(response)
    except ModelError as error:
        if response.status_code != 424 or SOURCE_HEADER not in response.headers:
            raise
        print(f"{error}\nNo model replied. An empty stand-in takes the place of the reply.")
    message = StandIn(role="assistant", content="")
    message.earlier_source, llm.last_source = llm.last_source, NO_REPLY
    if response.url == llm.native_url:
        return {"message": message, "done": True, "done_reason": None}
    return {"choices": [{"index": 0, "message": message, "finish_reason": None}]}
