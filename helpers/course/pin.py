"""Exactly which model the course model is. Change anything here and the course needs recording."""

from hashlib import sha256
from pathlib import Path

REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
REVISION = "fcdab600285a1a9288ed2b08a38e2499bb9cca79"
QUANTISATION = "q4_0"
OLLAMA = "ollama 0.24.* cpu*"

# The model's own chat format, with thinking off and a fixed date, in Ollama's template language.
TEMPLATE = Path(__file__).with_name("template.txt").read_text(encoding="utf-8")
PARAMETERS = {"num_ctx": 4096, "num_predict": 300, "stop": ["<|im_end|>", "<|im_start|>"]}
# The loop's limits, made to fit that context and a laptop's speed.
BUDGET = {
    "steps": 8,
    "calls_per_reply": 8,
    "result_characters": 4000,
    "question_characters": 2000,
    "history_characters": 4000,
    "request_characters": 11_000,
}

NAME = "smollm3-3b"
IDENTITY = {
    "repository": REPOSITORY,
    "revision": REVISION,
    "quantisation": QUANTISATION,
    "template_sha256": sha256(TEMPLATE.encode()).hexdigest(),
    "parameters": PARAMETERS,
}
# Names inside the runtime: the bare weights, and the weights with this template.
WEIGHTS = f"weights:{REVISION[:8]}-{QUANTISATION}"
TAG = f"{NAME}:{sha256(repr(IDENTITY).encode()).hexdigest()[:8]}"
