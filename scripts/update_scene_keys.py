#!/usr/bin/env python3
"""update_scene_keys.py PROGRAM [--check]: writes the tables of keys in docs/scene-format.md from `lucida schema`.

Each table stands between `<!-- keys: DEFINITION [KIND...] -->` and `<!-- end -->`. A definition that has kinds, such as
the types of material, lists what they all share if no kind is named, and otherwise the rest. With --check nothing is
written, and the status says whether the page is up to date and has every key.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Schema = dict[str, Any]
PAGE = Path(__file__).resolve().parent.parent / "docs" / "scene-format.md"
TABLE = re.compile(r"<!-- keys: (.*?) -->\n.*?<!-- end -->", re.DOTALL)
UNLIMITED = 1e9


def values_of(key: Schema) -> str:
    if "enum" in key:
        return ", ".join(f"`{name}`" for name in key["enum"])
    if "anyOf" in key:
        first, second = key["anyOf"]
        if second.get("type") == "null":
            return values_of(first)
        return f"1 or {second['minItems']} numbers{limits_of(first, ', ')}"
    if key["type"] == "object":
        return f"name → {values_of(key['additionalProperties'])}"
    if key["type"] == "array" and "minItems" not in key:
        return "names"
    if key["type"] == "array":
        item = key["items"]
        return f"{key['minItems']} numbers{limits_of(item, ', ')}" if item.get("type") == "number" else "3 corners"
    if key["type"] in ("number", "integer"):
        return f"{key['type']}{limits_of(key, ', ')}"
    return "text" if key["type"] == "string" else "true, false"


def limits_of(number: Schema, opening: str) -> str:
    low, high = number["minimum"], number["maximum"]
    if high < UNLIMITED:
        return f"{opening}{low:.10g} to {high:.10g}"
    return "" if low < 0 else f"{opening}from 0" if low == 0 else f"{opening}above 0"


def default_of(name: str, kind: Schema) -> str:
    if name in kind.get("required", []):
        return "*required*"
    default = kind["properties"][name].get("default", "")
    text = default if isinstance(default, str) else json.dumps(default, separators=(",", ":"))
    return f"`{text.replace('.0,', ',').replace('.0]', ']').removesuffix('.0')}`" if text else ""


def rows_of(kind: Schema) -> dict[str, str]:
    return {
        name: f"| `{name}` | {key['description']} | {values_of(key)} | {default_of(name, kind)} |"
        for name, key in kind["properties"].items()
        if "description" in key and key.get("type") != "object" and name not in ("labels", "preset")
    }


def tables_of(definitions: Schema) -> dict[str, list[str]]:
    tables = {}
    for name, definition in definitions.items():
        kinds = {kind.get("title"): rows_of(kind) for kind in definition.get("anyOf", [definition])}
        kinds.pop("preset", None)
        first = next(iter(kinds.values()))
        tables[name] = [row for row in first.values() if all(row in rows.values() for rows in kinds.values())]
        for title, rows in kinds.items():
            if title:
                tables[f"{name} {title}"] = [row for row in rows.values() if row not in tables[name]]
    return tables


def main() -> int:
    tables = tables_of(json.loads(subprocess.check_output([sys.argv[1], "schema"]))["definitions"])
    unplaced = set(tables)

    def table(mark: re.Match[str]) -> str:
        definition, *kinds = mark[1].split()
        names = [f"{definition} {kind}" for kind in kinds] or [definition]
        unplaced.difference_update(names)
        if len(kinds) > 1:
            head = ["| Kind | Key | Meaning | Values | Default |", "|---|---|---|---|---|"]
            rows = [f"| `{kind}` {row}" for kind, name in zip(kinds, names) for row in tables[name]]
        else:
            head, rows = ["| Key | Meaning | Values | Default |", "|---|---|---|---|"], tables[names[0]]
        return "\n".join([f"<!-- keys: {mark[1]} -->", "", *head, *rows, "", "<!-- end -->"])

    old = PAGE.read_text(encoding="utf-8")
    new = TABLE.sub(table, old)
    if unplaced:
        sys.exit(f"{PAGE.name} has no table for: {', '.join(sorted(unplaced))}")
    if "--check" not in sys.argv:
        PAGE.write_text(new, encoding="utf-8")
    elif new != old:
        sys.exit(f"{PAGE.name} is out of date; run scripts/update_scene_keys.py build/lucida")
    return 0


if __name__ == "__main__":
    sys.exit(main())
