"""Posting to a model server, with bounded waiting and errors that name the fix."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3

from .failures import Failure, error_in, failure_of
from .reply import Json, ModelError

MAX_REPLY_BYTES = 2_000_000
SOURCE_HEADER = "X-Reply-Source"  # a server that replays says so: recorded, live or scripted
LOOPBACK = ("127.0.0.1", "localhost", "::1")
RETRIES, LONGEST_WAIT = 2, 10


class Refused(ModelError):
    """The server answered, with an error."""

    def __init__(self, failure: Failure, key: str, body: Any = None) -> None:
        super().__init__(failure.message(key))
        self.cause, self.wait = failure.cause, failure.wait
        self.status, self.body = failure.status, body


@dataclass
class Transport:
    address: str = field(repr=False)
    key: str = field(repr=False)
    timeout: float

    def post(self, url: str, headers: dict[str, str], body: Json) -> requests.Response:
        """A response with status 200, still to be read. Asking again is safe: no tool has run."""
        for tries in count():
            response = self._send(url, headers, body)
            if response.status_code == 200:
                break
            try:
                with response:
                    self.read(response)
            except Refused as refusal:
                wait = 0.5 * tries if refusal.wait is None else refusal.wait
                if refusal.cause not in ("rate", "busy") or tries == RETRIES or wait > LONGEST_WAIT:
                    raise
                time.sleep(wait)
        return response

    def _send(self, url: str, headers: dict[str, str], body: Json) -> requests.Response:
        try:
            return self._session.post(
                url,
                data=json.dumps(body).encode(),
                headers={"Content-Type": "application/json", **headers},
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
        except ValueError, RecursionError:
            body = None
        said, status = error_in(body), response.status_code
        if status == 200 and body is not None and not said:
            return body
        if said and SOURCE_HEADER in response.headers and status == 424:
            raise ModelError(said)  # such a server's own advice, whole as it is
        raise Refused(failure_of(status, response.headers, body), self.key, body)

    def without_key(self, data: bytes) -> bytes:
        """A short key may be an ordinary word, so it is hidden in errors but not in replies."""
        return data.replace(self.key.encode(), b"(hidden)") if len(self.key) > 7 else data

    def unreachable(self, error: Exception) -> ModelError:
        server = f"The model server at {urlsplit(self.address).netloc}"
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
        session.trust_env = urlsplit(self.address).hostname not in LOOPBACK  # proxies, chiefly
        session.auth = lambda request: request  # never let ~/.netrc replace the key
        return session
