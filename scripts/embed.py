"""Writes a C++ source that holds files, for core/embedded.h."""

import argparse
import struct
from pathlib import Path


def words(data: bytes) -> str:
    """The bytes and a closing zero, as little-endian words. A compiler's time goes by the count of the numbers."""
    padded = data + bytes(8 - len(data) % 8)
    return ",".join(hex(word) for (word,) in struct.iter_unpack("<Q", padded))


def source(table: str, files: dict[str, bytes]) -> str:
    lines = ['#include "core/embedded.h"', "namespace lucida {", f"const EmbeddedFiles& {table}() {{"]
    for index, data in enumerate(files.values()):
        lines.append(f"static const unsigned long long file{index}[] = {{{words(data)}}};")
    lines.append("static const EmbeddedFiles files = {")
    for index, (name, data) in enumerate(files.items()):
        lines.append(f'{{"{name}", {{reinterpret_cast<const char*>(file{index}), {len(data)}}}}},')
    return "\n".join([*lines, "};", "return files;", "}", "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", help="the function to define")
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--roots", type=Path, nargs="+", help="a file is named by its path below one of these")
    options = parser.parse_args()
    files = {}
    for path in options.files:
        root = next(root for root in options.roots if path.is_relative_to(root))
        files[path.relative_to(root).as_posix()] = path.read_bytes()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    options.output.write_text(source(options.table, files))


if __name__ == "__main__":
    main()
