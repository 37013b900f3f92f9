"""generate_path_store.py SHADERS OUT: the GLSL that follows from the struct Path of SHADERS/transport/state.glsl.

OUT/transport/zero_path.glsl has a Path of zeros. OUT/schedule/path_store.glsl loads and stores paths as a struct of
arrays (Laine, Karras and Aila 2013): row r of every slot lies together, and each row is one uvec4. Rows are stored
whole, since on a GPU four separate words cost several times as much.
"""

import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

from generate_loaders import WORDS

ALWAYS = "true"


class Member(NamedTuple):
    kind: str
    name: str
    condition: str
    is_apart: bool


class Word(NamedTuple):
    """32 bits of a path, and their place in the buffer."""

    member: Member  # of the struct Path
    access: str
    is_float: bool
    condition: str
    row: int = 0
    column: int = 0


Structs = dict[str, list[Member]]


def structs_in(code: str) -> Structs:
    def member(text: str) -> Member:
        *_, kind, name = text.split()
        condition = re.search(r"STORED_IF\((.*)\)", text)
        return Member(kind, name, condition[1] if condition else ALWAYS, "STORED_APART" in text)

    found = re.findall(r"struct (\w+) \{(.*?);\s*\};", re.sub(r"//.*", "", code), re.DOTALL)
    return {name: [member(text) for text in body.split(";")] for name, body in found}


def words_of(structs: Structs, member: Member, kind: str, access: str, condition: str) -> Iterator[Word]:
    if kind in WORDS:
        components = [f"{access}.{name}" for name in "xyzw"[: WORDS[kind]]] if WORDS[kind] > 1 else [access]
        yield from (Word(member, each, not kind.startswith("u"), condition) for each in components)
    elif kind == "mat3":
        for column in range(3):
            yield from words_of(structs, member, "vec3", f"{access}[{column}]", condition)
    else:
        for inner in structs[kind]:
            own = condition if inner.condition == ALWAYS else inner.condition
            yield from words_of(structs, member, inner.kind, f"{access}.{inner.name}", own)


def laid_out(structs: Structs) -> list[Word]:
    """What is always stored comes first, so that a plain scene touches few rows. What is stored apart has its own."""
    members = structs["Path"]
    words = [word for one in members for word in words_of(structs, one, one.kind, f"path.{one.name}", one.condition)]
    runs = [sorted((word for word in words if not word.member.is_apart), key=lambda word: word.condition != ALWAYS)]
    runs += [[word for word in words if word.member == member] for member in members if member.is_apart]
    placed: list[Word] = []
    for run in runs:
        first = placed[-1].row + 1 if placed else 0
        placed += (word._replace(row=first + i // 4, column=i % 4) for i, word in enumerate(run))
    return placed


def zero_of(structs: Structs, kind: str) -> str:
    return f"{kind}({', '.join(zero_of(structs, each.kind) for each in structs[kind]) if kind in structs else 0})"


def loading(word: Word) -> str:
    bits = f"pathRows[{word.row}u * slots + slot][{word.column}]"
    return f"    if ({word.condition}) {word.access} = {f'uintBitsToFloat({bits})' if word.is_float else bits};\n"


def storing(row: list[Word]) -> str:
    bits = [f"floatBitsToUint({word.access})" if word.is_float else word.access for word in row]
    condition = " || ".join(sorted({word.condition for word in row}))
    padded = ", ".join((bits + 3 * ["0u"])[:4])
    return f"    if ({condition}) pathRows[{row[0].row}u * slots + slot] = uvec4({padded});\n"


def store_function(name: str, stored: list[Word], words: list[Word]) -> str:
    rows = ([word for word in words if word.row == row] for row in sorted({word.row for word in stored}))
    return f"void store{name[0].upper()}{name[1:]}(uint slot, Path path) {{\n{''.join(map(storing, rows))}}}\n"


def path_store(members: list[Member], words: list[Word]) -> str:
    stores = {"path": [word for word in words if not word.member.is_apart]}
    stores |= {member.name: [word for word in words if word.member == member] for member in members}
    return (
        "layout(std430) restrict buffer PathBuffer { uvec4 pathRows[]; };\nuniform uint slots;\n\n"
        "Path loadPath(uint slot) {\n    Path path = emptyPath(ZERO_PATH.of);\n"
        f"{''.join(map(loading, words))}    return path;\n}}\n"
        + "".join(store_function(name, stored, words) for name, stored in stores.items())
    )


def main() -> None:
    shaders, output = map(Path, sys.argv[1:])
    structs = structs_in("".join(file.read_text() for file in sorted(shaders.rglob("*.glsl"))))
    words = laid_out(structs)
    rows = words[-1].row + 1
    if f"PATH_ROWS = {rows}u;" not in (shaders / "shared/interface.h").read_text():
        sys.exit(f"shared/interface.h: PATH_ROWS must be {rows}u")
    for name, text in (
        ("transport/zero_path.glsl", f"const Path ZERO_PATH = {zero_of(structs, 'Path')};\n"),
        ("schedule/path_store.glsl", path_store(structs["Path"], words)),
    ):
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_text(text)


if __name__ == "__main__":
    main()
