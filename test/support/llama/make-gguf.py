"""Downloads a small Llama-shaped model and writes it as GGUF: make-gguf.py REPOSITORY FOLDER OUTPUT

llama.cpp's own converter needs torch, and its package on conda-forge leaves it out.
"""

import json
import sys
from pathlib import Path

import gguf
from gguf.utility import SafetensorsLocal
from huggingface_hub import hf_hub_download


def add_shape(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, folder):
    tokens, _, types = zip(*gguf.BpeVocab(folder).all_tokens())
    added = json.loads((folder / "tokenizer.json").read_text("utf8"))["added_tokens"]
    special = {token["id"] for token in added if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if id in special else type for id, type in enumerate(types)])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with SafetensorsLocal(folder / "model.safetensors") as tensors:
        for name, tensor in tensors.items():
            weights = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType[tensor.dtype]).reshape(tensor.shape)
            if count := heads.get(name.split(".")[-2]):
                # Rotary embeddings pair the halves of a head in transformers, and neighbours in llama.cpp.
                weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
            kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
            writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)


def main(repository, folder, output):
    folder = Path(folder)
    for file in ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]:
        hf_hub_download(repository, file, local_dir=folder)
    config = json.loads((folder / "config.json").read_text("utf8"))
    writer = gguf.GGUFWriter(output, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


main(*sys.argv[1:])
