"""Reads millions of flat XML elements, such as a mesh's vertices, far faster than a parser that visits each."""

import re
from collections import defaultdict
from typing import Any, Iterator

import numpy as np
from job import Refusal
from surface import Array

BYTES_AT_ONCE = 1 << 20
# What lies before a value: perhaps the end of one element and the start of the next, and then the attribute's name.
OPENING = re.compile(rb"\s*(/?>\s*(?:</[\w:.-]+\s*>\s*)?<[\w:.-]+\s+)?(?:[\w.-]+:)?([\w.-]+)\s*=\s*")
NUMERIC_ATTRIBUTE = re.compile(rb'\s(\w+)="[-+.\dE]+"')
IN_NUMBERS = b"0123456789.+-E"
ONLY_NUMBERS = bytes(code if code in IN_NUMBERS else ord(" ") for code in range(256))


class Openings(dict[bytes, int]):
    """Gives each twice the number of its attribute, plus 1 if it starts an element."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}

    def __missing__(self, text: bytes) -> int:
        if not (found := OPENING.fullmatch(text)):
            raise Refusal(f"it is damaged, near {text[:40].decode(errors='replace')}")
        self[text] = 2 * self.names.setdefault(found[2].decode(), len(self.names)) + bool(found[1])
        return self[text]


def pieces_of(text: memoryview) -> Iterator[bytes]:
    """Runs of whole elements."""
    start = 0
    while start < len(text):
        following = re.compile(rb"<[^/]").search(text, start + BYTES_AT_ONCE)
        end = following.start() if following else len(text)
        yield bytes(text[start:end])
        start = end


class XmlTable:
    """The attributes in `numbers` are read as that type. Those in `words` stay text, and any others are dropped."""

    def __init__(self, text: memoryview, numbers: dict[str, str], words: tuple[str, ...] = ()) -> None:
        self.count = 0
        self.parts: dict[str, list[tuple[Any, Array]]] = defaultdict(list)  # rows, and their values
        self.numbers = numbers
        self.words = words
        self.openings = Openings()
        for piece in pieces_of(text):
            if not self.read_uniform(piece):
                self.read_varied(piece)

    def read_uniform(self, piece: bytes) -> bool:
        """For the usual case, in which the elements differ in nothing but their numbers. Returns whether it is that."""
        piece = piece.strip()
        if b"e-" in piece:
            piece = piece.replace(b"e-", b"E-")
        first = piece[: piece.find(b"<", 1)]
        names = [name.decode() for name in NUMERIC_ATTRIBUTE.findall(first)]
        skeleton, unit = (each.translate(None, IN_NUMBERS + b" \t\r\n") for each in (piece, first))
        count = len(skeleton) // max(len(unit), 1)
        if (
            not names
            or skeleton != unit * count
            or 2 * len(names) != unit.count(b'"')
            or set(names) - set(self.numbers)
        ):
            return False
        # The digit in a name such as v1 becomes a number too, which shows that the order is the same throughout.
        tokens = [token for name in names for token in (*filter(str.isdigit, name), name)]
        kind = "i4" if all(self.numbers[name] == "i4" for name in names) else "f4"
        values = np.fromstring(piece.translate(ONLY_NUMBERS), kind, sep=" ")
        if len(values) != count * len(tokens):
            return False
        columns = list(zip(tokens, values.reshape(count, -1).T))
        if any((column != int(token)).any() for token, column in columns if token.isdigit()):
            return False
        for name, column in columns:
            if name in names:
                self.parts[name].append((slice(self.count, self.count + count), column.copy()))
        self.count += count
        return True

    def read_varied(self, piece: bytes) -> None:
        parts = (b">" + piece.replace(b"'", b'"')).split(b'"')
        values = np.array(parts[1::2], object)
        codes = np.fromiter(map(self.openings.__getitem__, parts[:-1:2]), np.int32, len(values))
        rows = self.count - 1 + np.cumsum(codes & 1, dtype=np.int32)
        for name, number in self.openings.names.items():
            is_own = codes >> 1 == number
            if name in self.numbers:
                found = np.fromstring(b" ".join(values[is_own].tolist()), self.numbers[name], sep=" ")
                if len(found) != is_own.sum():
                    raise Refusal(f"it is damaged: some {name} is no number")
                self.parts[name].append((rows[is_own], found))
            elif name in self.words:
                self.parts[name].append((rows[is_own], values[is_own]))
        self.count += int(np.sum(codes & 1))

    def has(self, name: str) -> bool:
        return name in self.parts

    def column(self, name: str, fallback: Any) -> Array:
        """With `fallback`, which also gives the type, for the elements that lack the attribute."""
        column = np.broadcast_to(fallback, self.count).copy()
        for rows, values in self.parts.get(name, []):
            column[rows] = values
        return column
