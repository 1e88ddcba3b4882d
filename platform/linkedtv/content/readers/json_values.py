"""The records of a JSON array or of JSON Lines, one at a time and with their line numbers."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from linkedtv.content.readers.source import MEGABYTE
from linkedtv.errors import InputError, TooLargeError

MAX_RECORD = 32 * MEGABYTE
_GAP = re.compile(r"[\s\ufeff\x1a]*")
_decode = json.JSONDecoder().raw_decode


class _Scanner:
    def __init__(self, name: str, stream: TextIO) -> None:
        self.name, self.stream = name, stream
        self.buffer, self.position, self.line = "", 0, 1

    def _read_more(self) -> bool:
        rest = self.buffer[self.position :]
        if len(rest) > MAX_RECORD:
            raise TooLargeError(
                f"{self.place}: one record is larger than {MAX_RECORD // MEGABYTE} MB; split it"
            )
        more = self.stream.read(max(MEGABYTE, len(rest)))
        self.buffer, self.position = rest + more, 0
        return bool(more)

    @property
    def place(self) -> str:
        return f"{self.name}, line {self.line}"

    def advance(self, position: int) -> None:
        self.line += self.buffer.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            if gap := _GAP.match(self.buffer, self.position):
                self.advance(gap.end())
            if self.position < len(self.buffer) or not self._read_more():
                return self.buffer[self.position : self.position + 1]

    def record(self) -> Any:
        while True:
            try:
                value, end = _decode(self.buffer, self.position)
            except json.JSONDecodeError as error:
                # No token spans lines, so a fault that a line break follows is not due to the buffer's end.
                line = self.line + self.buffer.count("\n", self.position, error.pos)
                if self.buffer.find("\n", error.pos) >= 0 or not self._read_more():
                    where = "" if line == self.line else f" in line {line}"
                    cause = error.msg.removesuffix(" at").removesuffix(" starting")
                    raise InputError(f"{self.place}: the record is not valid JSON: {cause}{where}") from error
            except (RecursionError, ValueError) as error:
                raise TooLargeError(
                    f"{self.place}: the JSON is nested too deeply, or a number is too long"
                ) from error
            else:
                self.advance(end)
                return value


def json_records(name: str, stream: TextIO) -> Iterator[tuple[str, dict[str, Any]]]:
    scanner = _Scanner(name, stream)
    in_array, number = False, 0
    while character := scanner.peek():
        if character == "{":
            number += 1
            yield scanner.place + (f", record {number}" if in_array else ""), scanner.record()
        elif character in (",]" if in_array else ",["):
            in_array ^= character != ","
            scanner.position += 1
        else:
            found = scanner.buffer[scanner.position : scanner.position + 30].partition("\n")[0]
            raise InputError(f"{scanner.place}: expected a JSON record in braces, but found {found!r}")
    if in_array:
        raise InputError(f"{scanner.place}: the JSON array is not closed; the file may have been cut off")
