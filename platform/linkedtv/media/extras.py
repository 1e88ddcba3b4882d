"""The optional libraries that reading media takes."""

from importlib.util import find_spec
from typing import Literal

from linkedtv.errors import UnavailableError

Extra = Literal["speech", "ocr"]

_MODULES = {"speech": ("av", "faster_whisper", "safetensors"), "ocr": ("av", "onnxruntime", "rapidocr")}


def require_extra(extra: Extra) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise UnavailableError(
            f"this needs the extra '{extra}'; add it with: pip install 'linkedtv[{extra}]'"
        )
