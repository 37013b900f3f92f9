"""generate_loaders.py RECORDS.h OUT.glsl: for each struct, a GLSL function that reads it from a texture buffer.

Texture buffers are larger than storage buffers and, on llvmpipe, many times faster, but they hold only uvec4s.
"""

import re
import sys
from pathlib import Path

WORDS = {"float": 1, "vec2": 2, "vec3": 3, "vec4": 4, "uint": 1, "uvec2": 2, "uvec3": 3, "uvec4": 4}


def loader(name: str, types: list[str]) -> str:
    arguments = []
    word = 0
    for kind in types:
        row, column = divmod(word, 4)
        if column + WORDS[kind] > 4:
            sys.exit(f"{name}: a {kind} straddles two rows of 16 bytes")
        bits = f"row{row}.{'xyzw'[column:column + WORDS[kind]]}"
        arguments.append(bits if kind.startswith("u") else f"uintBitsToFloat({bits})")
        word += WORDS[kind]
    rows, spare = divmod(word, 4)
    if spare:
        sys.exit(f"{name}: the size is not a multiple of 16 bytes")
    # The two ends come first: they may lie in two cache lines, whose misses then overlap.
    order = dict.fromkeys([0, rows - 1, *range(rows)])
    fetches = "".join(f"    uvec4 row{i} = texelFetch(table, int(index) * {rows} + {i});\n" for i in order)
    return (
        f"{name} load{name}(usamplerBuffer table, uint index) {{\n"
        f"{fetches}    return {name}({', '.join(arguments)});\n}}\n"
    )


def main() -> None:
    records, output = map(Path, sys.argv[1:])
    code = re.sub(r"//.*", "", records.read_text())
    structs = re.findall(r"struct (\w+) \{(.*?)\};", code, re.DOTALL)
    loaders = "\n".join(loader(name, re.findall(r"(\w+) \w+;", body)) for name, body in structs)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(f'#include "shared/records.h"\n\n{loaders}')


if __name__ == "__main__":
    main()
