"""The list of a knowledge folder's layers. Replacing this one file is what completes an import."""

import json
import os
from pathlib import Path

from linkedtv.errors import UnavailableError

FORMAT = 1
FILE_NAME = "manifest.json"

# For each layer's file, oldest first: the digest and name of every dump in it.
Manifest = dict[str, dict[str, str]]


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    mend = f"delete {folder} and import the dumps again"
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise UnavailableError(
                f"{path}: the index has format {content['format']}, and this release reads {FORMAT}; {mend}"
            )
        return dict(content["layers"])
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UnavailableError(f"{path}: cannot be read ({error}); {mend}") from error


def write_manifest(folder: Path, layers: Manifest) -> None:
    draft = folder / f"{FILE_NAME}.new"
    with draft.open("w", encoding="utf-8") as file:
        json.dump({"format": FORMAT, "layers": layers}, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / FILE_NAME)
