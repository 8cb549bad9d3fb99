"""Converting a tiny made-up model, stored as the real one is."""

import json

import gguf
import numpy as np

from helpers.course.convert import ROWS_AT_ONCE, convert

SIZES = (
    "num_hidden_layers max_position_embeddings intermediate_size num_key_value_heads vocab_size "
    "rope_theta rms_norm_eps bos_token_id eos_token_id"
)
CONFIG = dict.fromkeys(SIZES.split(), 1) | {"hidden_size": 32, "num_attention_heads": 2}
TOKENIZER = {"model": {"vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]}, "added_tokens": []}


def rows(count):
    """Each row is filled with its own number, which wraps so that a bfloat16 holds it exactly."""
    return np.repeat(np.arange(count, dtype=np.float32) % 251, 32).reshape(count, 32)


def write_shard(path, tensors):
    index, data = {"__metadata__": {}}, b""
    for name, values in tensors.items():
        more = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        offsets = [len(data), len(data) + len(more)]
        index[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": offsets}
        data += more
    header = json.dumps(index).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + data)


def test_each_tensor_keeps_its_numbers_and_query_rows_are_paired_up(tmp_path):
    embeddings, norm = rows(ROWS_AT_ONCE + 5), rows(8)[7]
    query = {"model.layers.0.self_attn.q_proj.weight": rows(8)}
    write_shard(tmp_path / "model-1.safetensors", {"model.embed_tokens.weight": embeddings} | query)
    write_shard(tmp_path / "model-2.safetensors", {"model.norm.weight": norm})
    (tmp_path / "config.json").write_text(json.dumps(CONFIG), encoding="utf-8")
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER), encoding="utf-8")
    convert(tmp_path, tmp_path / "model.gguf")
    expected = {
        "token_embd.weight": ("Q8_0", embeddings),
        "blk.0.attn_q.weight": ("Q4_0", rows(8)[[0, 2, 1, 3, 4, 6, 5, 7]]),
        "output_norm.weight": ("F32", norm),
    }
    for tensor in gguf.GGUFReader(tmp_path / "model.gguf").tensors:
        kind, values = expected.pop(tensor.name)
        assert tensor.tensor_type.name == kind
        assert np.allclose(gguf.dequantize(tensor.data, tensor.tensor_type), values, rtol=1e-3)
    assert not expected
