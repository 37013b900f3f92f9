"""generate_path_store.py SHADERS OUT: the GLSL that follows from the struct Path of SHADERS/transport/state.glsl.

OUT/transport/zero_path.glsl has a Path of zeros. OUT/schedule/path_store.glsl loads and stores paths as a struct of
arrays (Laine, Karras and Aila 2013): row r of every slot lies together, and each row is one uvec4.
"""

import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

from generate_loaders import WORDS


class Member(NamedTuple):
    kind: str
    name: str
    condition: str
    is_apart: bool


class Leaf(NamedTuple):
    kind: str
    access: str
    place: str  # in the buffer


Structs = dict[str, list[Member]]


def structs_in(code: str) -> Structs:
    def member(text: str) -> Member:
        *_, kind, name = text.split()
        condition = re.search(r"STORED_IF\((.*)\)", text)
        return Member(kind, name, condition[1] if condition else "true", "STORED_APART" in text)

    found = re.findall(r"struct (\w+) \{(.*?);\s*\};", re.sub(r"//.*", "", code), re.DOTALL)
    return {name: [member(text) for text in body.split(";")] for name, body in found}


def flattened(structs: Structs, kind: str, access: str) -> Iterator[tuple[str, str]]:
    if kind in WORDS:
        yield kind, access
    elif kind == "mat3":
        yield from (("vec3", f"{access}[{column}]") for column in range(3))
    else:
        for member in structs[kind]:
            yield from flattened(structs, member.kind, f"{access}.{member.name}")


def laid_out(structs: Structs) -> tuple[dict[Member, list[Leaf]], int]:
    """A scalar or a vector goes into the last row or the one before if it fits, so that a member stays together."""
    filled: list[int] = []
    leaves: dict[Member, list[Leaf]] = {}
    for member in structs["Path"]:
        for kind, access in flattened(structs, member.kind, f"path.{member.name}"):
            words = WORDS[kind]
            row = next((i for i in range(len(filled))[-2:] if filled[i] + words <= 4), len(filled))
            filled += [0] * (row == len(filled))
            place = f"pathRows[{row}u * slots + slot].{'xyzw'[filled[row]:filled[row] + words]}"
            leaves.setdefault(member, []).append(Leaf(kind, access, place))
            filled[row] += words
    return leaves, len(filled)


def zero_of(structs: Structs, kind: str) -> str:
    return f"{kind}({', '.join(zero_of(structs, each.kind) for each in structs[kind]) if kind in structs else 0})"


def loading(member: Member, leaves: list[Leaf]) -> str:
    lines = (f"{to} = {of if kind.startswith('u') else f'uintBitsToFloat({of})'};" for kind, to, of in leaves)
    return f"    if ({member.condition}) {{ {' '.join(lines)} }}\n"


def storing(member: Member, leaves: list[Leaf]) -> str:
    lines = (f"{to} = {of if kind.startswith('u') else f'floatBitsToUint({of})'};" for kind, of, to in leaves)
    return f"    if ({member.condition}) {{ {' '.join(lines)} }}\n"


def path_store(leaves: dict[Member, list[Leaf]]) -> str:
    loads = "".join(loading(*each) for each in leaves.items())
    stores = {"Path": "".join(storing(*each) for each in leaves.items() if not each[0].is_apart)}
    stores |= {one.name[0].upper() + one.name[1:]: storing(one, its) for one, its in leaves.items()}
    return (
        "layout(std430) restrict buffer PathBuffer { uvec4 pathRows[]; };\nuniform uint slots;\n\n"
        f"Path loadPath(uint slot) {{\n    Path path = emptyPath(ZERO_PATH.of);\n{loads}    return path;\n}}\n"
        + "".join(f"void store{name}(uint slot, Path path) {{\n{body}}}\n" for name, body in stores.items())
    )


def main() -> None:
    shaders, output = map(Path, sys.argv[1:])
    structs = structs_in("".join(file.read_text() for file in sorted(shaders.rglob("*.glsl"))))
    leaves, rows = laid_out(structs)
    if f"PATH_ROWS = {rows}u;" not in (shaders / "shared/interface.h").read_text():
        sys.exit(f"shared/interface.h: PATH_ROWS must be {rows}u")
    for name, text in (
        ("transport/zero_path.glsl", f"const Path ZERO_PATH = {zero_of(structs, 'Path')};\n"),
        ("schedule/path_store.glsl", path_store(leaves)),
    ):
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_text(text)


if __name__ == "__main__":
    main()
