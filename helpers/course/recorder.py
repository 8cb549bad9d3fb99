"""Recording a model that is not the course's: a course server that passes on what it lacks."""

import json
from functools import partial
from typing import Any

from helpers.course import recordings, server
from helpers.models import Connection, Json, ModelError
from helpers.models.failures import hide
from helpers.models.formats import FORMATS
from helpers.models.transport import Refused


def identity_of(real: Connection) -> Json:
    """What a replay needs in order to make the same requests. No address and no key is in it."""
    return {key: getattr(real, key) for key in ("api", "options", "force_by_schema")}


def start(real: Connection) -> str:
    """The address of a server that answers as `real` does, and saves each exchange."""
    earlier = recordings.identities(real.model).get(real.model, [])
    if any(identity != identity_of(real) for identity in earlier):
        raise ModelError(
            f"data/recordings holds replies of {real.model} from other settings: {earlier[0]}. "
            "Use those settings again, or move those files away."
        )
    return server.LoopbackServer(partial(Recorder, real)).url


class Recorder(server.Handler):
    def __init__(self, real: Connection, *args: Any) -> None:
        self.real = real
        super().__init__("record", *args)

    def answer(self, request: Json) -> None:
        if request.get("model") != self.real.model:
            raise ModelError(f"Only {self.real.model} is being recorded.")
        identity = identity_of(self.real)
        name = recordings.file_name(self.path, request, identity)
        if not self.replay(name):
            status, body = self.pass_on(request)
            recordings.save(name, self.path, request, status, body, identity)
            self.send(status, "live", body)

    def pass_on(self, request: Json) -> tuple[int, Any]:
        real, transport = self.real, self.real.transport
        api = next(api for api, wire in FORMATS.items() if self.path.endswith(wire.PATH))
        try:
            with transport.post(real.url_for(api), real.headers_for(api), request) as live:
                if live.headers.get("Content-Type", "").startswith("application/json"):
                    return 200, transport.read(live)
                stream = transport.without_key(b"".join(transport.pieces(live)))
                return 200, [line.decode() for line in stream.splitlines() if line]
        except Refused as refusal:
            if refusal.cause != "request":  # a wrong key or a busy server is no part of a lesson
                raise
            # The client will now ask for less, so a replay must be refused in the same way.
            return refusal.status, json.loads(hide(real.api_key, json.dumps(refusal.body)))
