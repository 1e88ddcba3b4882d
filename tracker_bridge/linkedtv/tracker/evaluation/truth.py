"""Reads ground truth: a folder named as in Pointing'04, or a table of pictures and angles."""

import csv
import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from linkedtv.tracker.errors import TrackerError, first_fault
from linkedtv.tracker.scene import Value

POINTING_NAME = re.compile(r"(?:.*?person+e?(\d\d))?.*?([+-]\d+)([+-]\d+)", re.IGNORECASE)
Angle = Annotated[float, Field(ge=-180, le=180)]


class Truth(Value):
    file: Path
    yaw: Angle
    pitch: Angle
    roll: Angle | None = None
    distance: Annotated[float, Field(gt=0, le=20)] | None = None
    person: str = ""


def read_truth(path: Path) -> list[Truth]:
    truths = _from_names(path) if path.is_dir() else _from_table(path)
    if not truths:
        raise TrackerError(
            f"{path}: no ground truth. Give a CSV file with the columns file, yaw and pitch, "
            "or a folder of pictures whose names end in pitch and yaw, like person01-15+30.jpg."
        )
    return truths


def _from_names(folder: Path) -> list[Truth]:
    return [
        Truth(file=file, person=name[1] or file.parent.name, pitch=int(name[2]), yaw=int(name[3]))
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in {".jpg", ".jpeg", ".png"} and (name := POINTING_NAME.fullmatch(file.stem))
    ]


def _from_table(path: Path) -> list[Truth]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        header = next((line for line in lines if "yaw" in line.lower()), "")
        reader = csv.reader(lines, delimiter=max(",;\t", key=header.count), skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise TrackerError(f"{path}: not a table in UTF-8 ({error}). Save it as 'CSV UTF-8'.") from error
    truths, names = [], list[str]()
    for line, cells in rows:
        if "yaw" in (lowered := [cell.lower() for cell in cells]):
            names = lowered
        elif names and any(cells):
            truths.append(_from_row(path, line, names, cells))
    return truths


def _from_row(path: Path, line: int, names: list[str], cells: list[str]) -> Truth:
    if any(cells[len(names) :]):
        raise TrackerError(f"{path}, line {line}: more cells than the header has. Quote cells with commas.")
    fields = {
        name: cell if name in {"file", "person"} else cell.replace(",", ".").replace("−", "-")
        for name, cell in zip(names, cells, strict=False)
        if cell and name in Truth.model_fields
    }
    try:
        truth = Truth.model_validate(fields)
    except ValidationError as error:
        raise TrackerError(f"{path}, line {line}: {first_fault(error)}.") from error
    file = path.parent / truth.file
    if not file.is_file():
        raise TrackerError(f"{path}, line {line}: there is no {file}. Name pictures from the table's folder.")
    return truth.model_copy(update={"file": file})
