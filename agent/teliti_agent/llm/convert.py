"""Turn SmolLM2's safetensors into a 4-bit GGUF file, without torch."""

import ctypes
import json
from pathlib import Path

import gguf
import numpy as np

from teliti_agent.llm.cores import cores
from teliti_agent.llm.engine import load_engine
from teliti_verifiers.errors import CannotJudge

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    full_size = target.with_suffix(".bf16")
    writer = gguf.GGUFWriter(full_size, "llama", use_temp_file=True)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_vocabulary(writer, source)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with gguf.utility.SafetensorsLocal(source / "model.safetensors") as tensors:
        for name, tensor in tensors.items():
            weights = tensor.mmap_bytes().view(np.uint16).reshape(tensor.shape)
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring pairs, where the original rotates the two halves of a head.
                weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
            gguf_name = str(names.get_name(name, try_suffixes=(".weight",)))
            if weights.ndim == 1:
                writer.add_tensor(gguf_name, (weights.astype(np.uint32) << 16).view(np.float32))
            else:
                writer.add_tensor(gguf_name, weights, raw_dtype=gguf.GGMLQuantizationType.BF16)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    _quantise(full_size, target)
    full_size.unlink()


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    vocabulary = tokenizer["model"]["vocab"]
    control = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL for t in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _quantise(source: Path, target: Path) -> None:
    llama = load_engine()
    llama._logger.set_verbose(False)
    settings = llama.llama_model_quantize_default_params()
    # Q4_0 quantises nine times faster than Q4_K_M and reads prompts faster on a CPU.
    settings.ftype, settings.nthread = llama.LLAMA_FTYPE_MOSTLY_Q4_0, cores()
    if llama.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(settings)):
        raise CannotJudge(f"llama.cpp could not quantise the model. Is the disk that holds {target.parent} full?")
