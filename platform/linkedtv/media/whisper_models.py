"""Find a Whisper model, and bring published weights into CTranslate2's format without PyTorch."""

import json
import shutil
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock

from linkedtv.errors import InputError, UnavailableError

_CONVERTED = "model.bin"
_DAY_SECONDS = 86_400
_WEIGHTS = "model.safetensors"
_COPIED = ("tokenizer.json", "preprocessor_config.json")
_NEEDED = (_WEIGHTS, "config.json", "generation_config.json", *_COPIED)


def model_folder(name: str, cache: Path) -> Path:
    """A folder that faster-whisper can load. A converted model is kept in `cache`."""
    source = Path(name).expanduser()
    if not source.is_dir():
        source = _downloaded(name)
    if (source / _CONVERTED).exists():
        return source
    if missing := [file for file in _NEEDED if not (source / file).exists()]:
        raise InputError(
            f"{name}: has no {missing[0]}; give a Whisper model in safetensors or CTranslate2 format"
        )
    weights = (source / _WEIGHTS).resolve()
    target = cache / "whisper" / sha256(f"{weights} {weights.stat().st_mtime_ns}".encode()).hexdigest()[:16]
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            with TemporaryDirectory(dir=target.parent) as scratch:
                _convert(name, source, Path(scratch, "model"))
                Path(scratch, "model").rename(target)
    return target


def _downloaded(name: str) -> Path:
    from huggingface_hub import constants, snapshot_download

    # A huge value, which people set to mean "no limit", overflows in the client's HTTP library.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY_SECONDS)
    try:
        return Path(snapshot_download(name, allow_patterns=[*_NEEDED, _CONVERTED, "vocabulary.*"]))
    except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
        cause = str(error).partition("\n")[0]
        raise UnavailableError(
            f"{name}: is not a folder, and cannot be had from the Hugging Face hub ({cause}); "
            "check the name, or download the model elsewhere and give its folder"
        ) from error


def _convert(name: str, source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        config, generation = (json.loads((source / file).read_bytes()) for file in _NEEDED[1:3])
        sizes = (
            f"{side}_{size}" for side in ("encoder", "decoder") for size in ("layers", "attention_heads")
        )
        spec = WhisperSpec(*(config[size] for size in sizes))
        _Weights(load_file(source / _WEIGHTS)).fill(spec)
        spec.register_vocabulary(_vocabulary(source, config["vocab_size"]))
        spec.config.suppress_ids = generation["suppress_tokens"]
        spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
        spec.config.alignment_heads = generation["alignment_heads"]
        spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
        spec.validate()
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(f"{name}: is not a complete Whisper model ({error!r}); give another") from error
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    for file in _COPIED:
        shutil.copyfile(source / file, target / file)


def _vocabulary(source: Path, size: int) -> list[str]:
    """Older tokenizer files stop before the time stamps, which count in steps of 20 ms."""
    from tokenizers import Tokenizer

    numbers = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(numbers, key=numbers.__getitem__)
    return tokens + [f"<|{step / 50:.2f}|>" for step in range(size - len(tokens))]


class _Weights:
    def __init__(self, arrays: dict[str, Any]) -> None:
        self._arrays = {name.removeprefix("model."): array for name, array in arrays.items()}

    def fill(self, spec: Any) -> None:
        for side in ("encoder", "decoder"):
            stack = getattr(spec, side)
            stack.position_encodings.encodings = self._arrays[f"{side}.embed_positions.weight"]
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                self._layer(layer, f"{side}.layers.{number}")
        self._linear(spec.encoder.conv1, "encoder", "conv1")
        self._linear(spec.encoder.conv2, "encoder", "conv2")
        spec.decoder.embeddings.weight = self._arrays["decoder.embed_tokens.weight"]
        spec.decoder.projection.weight = self._arrays.get("proj_out.weight", spec.decoder.embeddings.weight)

    def _layer(self, layer: Any, path: str) -> None:
        self._attention(layer.self_attention, f"{path}.self_attn", "q_proj k_proj v_proj", "out_proj")
        if path.startswith("decoder"):
            self._attention(layer.attention, f"{path}.encoder_attn", "q_proj", "k_proj v_proj", "out_proj")
        self._norm(layer.ffn.layer_norm, f"{path}.final_layer_norm")
        self._linear(layer.ffn.linear_0, path, "fc1")
        self._linear(layer.ffn.linear_1, path, "fc2")

    def _attention(self, attention: Any, path: str, *groups: str) -> None:
        self._norm(attention.layer_norm, f"{path}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            self._linear(linear, path, *group.split())

    def _linear(self, linear: Any, path: str, *names: str) -> None:
        """Several projections are stacked into one. Whisper's keys have no bias."""
        weights = [self._arrays[f"{path}.{name}.weight"] for name in names]
        biases = [
            self._arrays.get(f"{path}.{name}.bias", np.zeros(len(weight), weight.dtype))
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, norm: Any, path: str) -> None:
        norm.gamma, norm.beta = self._arrays[f"{path}.weight"], self._arrays[f"{path}.bias"]
