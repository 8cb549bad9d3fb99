"""Hugging Face's weights as one 4-bit GGUF file, the form that Ollama runs.

The weights are read a few thousand rows at a time, so converting needs under 1 GB of memory.
"""

import json
from math import prod
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from tqdm import tqdm

ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3
ROWS_AT_ONCE = 2048  # the query and key weights fit in one piece, which their reordering needs
Kind = gguf.GGMLQuantizationType


def convert(weights: Path, target: Path) -> None:
    config = json.loads((weights / "config.json").read_bytes())
    tensors: dict[str, LocalTensor] = {}
    for file in sorted(weights.glob("*.safetensors")):
        tensors |= SafetensorsLocal(file).tensors  # where the numbers are: none is read yet
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    add_sizes(writer, config)
    add_tokenizer(writer, config, json.loads((weights / "tokenizer.json").read_bytes()))
    for name, tensor in tensors.items():
        new_name, kind = str(names.get_name(name, try_suffixes=(".weight",))), kind_of(name, tensor)
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
        writer.add_tensor_info(new_name, shape, np.dtype(np.uint8), prod(shape), kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, tensor in tqdm(tensors.items(), unit="tensor"):
        writer.write_tensor_data(quantised(name, tensor, config))
    writer.close()


def kind_of(name: str, tensor: LocalTensor) -> Kind:
    if len(tensor.shape) == 1:
        return Kind.F32
    return Kind.Q8_0 if "embed_tokens" in name else Kind.Q4_0


def quantised(name: str, tensor: LocalTensor, config: dict[str, Any]) -> np.ndarray:
    width, rows, place = tensor.shape[-1], prod(tensor.shape[:-1]), tensor.data_range
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    pieces = []
    for first in range(0, rows, ROWS_AT_ONCE):
        count, offset = min(ROWS_AT_ONCE, rows - first) * width, place.offset + 2 * first * width
        halves = np.fromfile(place.filename, "<u2", count, offset=offset)
        # A bfloat16 is the top half of a float32.
        piece = (halves.astype(np.uint32) << 16).view(np.float32).reshape(-1, width)
        if n := heads.get(name.split(".")[-2]):  # GGUF pairs these rows up differently
            piece = piece.reshape(n, 2, -1, width).swapaxes(1, 2).reshape(-1, width)
        pieces.append(gguf.quantize(piece, kind_of(name, tensor)))
    return np.concatenate(pieces)


def add_sizes(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: Any) -> None:
    tokens = {n: (text, gguf.TokenType.NORMAL) for text, n in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:  # a control token is never shown; <tool_call> must be
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list([tokens[n][0] for n in range(len(tokens))])
    writer.add_token_types([tokens[n][1] for n in range(len(tokens))])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
