"""A loopback model server that says what a test tells it to, in any wire format."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from helpers import connect


def body_for(path, text="", calls=(), reason=None):
    """A whole response. Each call is (name, arguments); a dict is sent as the format sends it."""
    if path.endswith("/responses"):
        return responses_body(text, calls, reason)
    if path.endswith("/messages"):
        return anthropic_body(text, calls, reason)
    native = path.endswith("/api/chat")
    message = {"role": "assistant", "content": text}
    for n, (name, arguments) in enumerate(calls):
        if isinstance(arguments, dict) and not native:
            arguments = json.dumps(arguments)
        call = {
            "id": f"c{n}",
            "type": "function",
            "function": {"name": name, "arguments": arguments},
        }
        message.setdefault("tool_calls", []).append(call)
    if native:
        return {"message": message, "done": True, "done_reason": reason or "stop"}
    reason = reason or ("tool_calls" if calls else "stop")
    return {"choices": [{"index": 0, "message": message, "finish_reason": reason}]}


def responses_body(text, calls, reason):
    said = [{"type": "output_text", "text": text, "annotations": []}]
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    items = [message | {"content": said}] if text else []
    for n, (name, sent) in enumerate(calls):
        sent = json.dumps(sent) if isinstance(sent, dict) else sent
        items.append({"type": "function_call", "call_id": f"c{n}", "name": name, "arguments": sent})
    return {"status": "incomplete" if reason == "length" else "completed", "output": items}


def anthropic_body(text, calls, reason):
    blocks = [{"type": "text", "text": text}] if text else []
    for n, (name, sent) in enumerate(calls):
        blocks.append({"type": "tool_use", "id": f"c{n}", "name": name, "input": sent})
    reason = "max_tokens" if reason == "length" else "tool_use" if calls else "end_turn"
    return {"type": "message", "role": "assistant", "content": blocks, "stop_reason": reason}


def responses_events(body):
    for item in body["output"]:
        for part in item.get("content", []):
            yield from ({"type": "response.output_text.delta", "delta": c} for c in part["text"])
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": f"response.{body['status']}", "response": body}


def anthropic_events(body):
    yield {"type": "message_start", "message": {**body, "content": [], "stop_reason": None}}
    for n, block in enumerate(body["content"]):
        streamed = {key: block[key] for key in ("text", "thinking", "signature") if key in block}
        start = block | dict.fromkeys(streamed, "")
        if "input" in block:
            start["input"], streamed["partial_json"] = {}, json.dumps(block["input"])
        yield {"type": "content_block_start", "index": n, "content_block": start}
        for key, text in streamed.items():
            yield from (
                {"type": "content_block_delta", "index": n, "delta": {key: c}} for c in text
            )
        yield {"type": "content_block_stop", "index": n}
    yield {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}}
    yield {"type": "message_stop"}


def as_stream(path, body):
    """A whole response as a stream."""
    if events := {"responses": responses_events, "messages": anthropic_events}.get(
        path.split("/")[-1]
    ):
        data = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events(body))
        return 200, {"Content-Type": "text/event-stream"}, data.encode()
    if path.endswith("/api/chat"):
        return 200, {"Content-Type": "application/x-ndjson"}, json.dumps(body).encode() + b"\n"
    choice = body["choices"][0]
    for n, call in enumerate(choice["message"].get("tool_calls", [])):
        call["index"] = n
    piece = {"index": 0, "delta": choice["message"], "finish_reason": choice["finish_reason"]}
    data = f"data: {json.dumps({'choices': [piece]})}\n\ndata: [DONE]\n\n"
    return 200, {"Content-Type": "text/event-stream"}, data.encode()


class ScriptedServer(ThreadingHTTPServer):
    """`respond(path, request)` returns a JSON body, or (status, headers, bytes or pieces)."""

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond, self.requests, self.headers_seen = respond, [], []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()

    def connect(self, api="openai", **options):
        return connect("scripted", base_url=self.url + "/v1", api=api, mode="live", **options)

    def settings(self, api="openai"):
        """The environment variables that point another process at this server."""
        where = {"OLLAMA_HOST": self.url} if api == "ollama" else {"LLM_BASE_URL": self.url + "/v1"}
        return {"LLM_MODE": "", "LLM_MODEL": "scripted", "LLM_API": api, **where}

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers_seen.append(dict(self.headers))
        answer = self.server.respond(self.path, request)
        if not isinstance(answer, tuple):
            whole = 200, {"Content-Type": "application/json"}, json.dumps(answer).encode()
            answer = as_stream(self.path, answer) if request.get("stream") else whole
        status, headers, data = answer
        with suppress(ConnectionError):
            self.send_response(status)
            for header in {"X-Reply-Source": "scripted", **headers}.items():
                self.send_header(*header)
            self.end_headers()
            for piece in [data] if isinstance(data, bytes) else data:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
