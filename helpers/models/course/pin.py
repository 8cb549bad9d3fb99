"""Exactly which model the course model is. Change anything here and the course needs recording."""

from hashlib import sha256
from pathlib import Path

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
REVISION = "31b70e2e869a7173562077fd711b654946d38674"
QUANTISATION = "q8_0"
OLLAMA = "ollama 0.24.* cpu*"  # later releases of Ollama cannot convert these weights

# How messages and tools become the one text that the model reads. docs/models.md explains it.
TEMPLATE = Path(__file__).with_name("template.txt").read_text(encoding="utf-8")
PARAMETERS = {"num_ctx": 4096, "num_predict": 300, "stop": ["<|im_end|>", "<|im_start|>"]}

NAME = "smollm2-1.7b"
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
