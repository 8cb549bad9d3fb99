"""Long runs on a slow model: no request is sent twice, and an interrupt loses one reply at most."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from helpers.course import pin
from helpers.files import replace
from helpers.models import Connection, Json, Reply, ToolCall
from helpers.models.client import Wrapper


class Remembering(Wrapper):
    """A model that gives the same reply to the same request. Live replies are kept in `folder`."""

    def __init__(self, llm: Connection, folder: Path) -> None:
        self.connection, self.folder, self.gone_live = llm, folder, False
        self._replies: dict[str, str] = {}

    def __call__(self, messages: list[Json], tools: list[Json], tool_choice: str = "auto") -> Reply:
        llm = self.connection
        server = pin.IDENTITY if llm.model == pin.NAME else llm.base_url
        request = json.dumps([server, llm.request(messages, tools, tool_choice)])
        if request not in self._replies:
            file = self.folder / f"{sha256(request.encode()).hexdigest()[:24]}.json"
            if file.exists() and not _recordings_only():
                self._replies[request] = file.read_text(encoding="utf-8")
            else:
                self._replies[request] = self._keep(llm(messages, tools, tool_choice), file)
        fields = json.loads(self._replies[request])
        return Reply(**fields | {"calls": [ToolCall(**call) for call in fields["calls"]]})

    def _keep(self, reply: Reply, file: Path) -> str:
        text = json.dumps(asdict(reply))
        if reply.source == "live" and not _recordings_only():
            self.gone_live = True
            self.folder.mkdir(parents=True, exist_ok=True)
            replace(file, text.encode())
        return text

    def with_progress[Step](self, steps: Sequence[Step]) -> Iterator[Step]:
        """The steps, with a progress bar from the first live reply on. Recordings need none."""
        self.gone_live = False
        for done, step in enumerate(steps):
            if self.gone_live:
                from tqdm import tqdm

                note = "Live (safe to interrupt: run the cell again to carry on)"
                yield from tqdm(steps[done:], note, total=len(steps), initial=done)
                return
            yield step


def _recordings_only() -> bool:
    """Tests and `kirana-lab record` must see the recordings, whatever an earlier run has kept."""
    return os.environ.get("LLM_MODE") in ("recorded", "record")
