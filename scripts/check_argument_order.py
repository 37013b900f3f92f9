#!/usr/bin/env python3
"""check_argument_order.py FILE...: finds calls in GLSL whose result depends on when their arguments are copied.

In `f(path, g(path))`, where g changes `path`, the first argument is copied before g runs (GLSL 4.30, section 6.1.1).
If f takes it as `inout`, that copy then overwrites what g did. NVIDIA's compiler does just that, but Mesa's makes the
copy later, so no test on Mesa shows the mistake.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

NAME = r"(?<![\w.])[A-Za-z_]\w*"
Parameter = tuple[str, int, int]  # a function, its number of parameters, which tells overloads apart, and a position


@dataclass
class Call:
    function: str
    arguments: list[str]
    offset: int

    def parameter(self, position: int) -> Parameter:
        return self.function, len(self.arguments), position


def arguments_from(code: str, start: int) -> list[str]:
    """The arguments of the call whose opening bracket lies just before `start`."""
    arguments, depth = [""], 0
    for character in code[start:]:
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            break
        if character == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += character
    return arguments


def calls_in(code: str) -> Iterator[Call]:
    """Declarations of functions look like calls, and are included."""
    for match in re.finditer(rf"({NAME})\(", code):
        yield Call(match[1], arguments_from(code, match.end()), match.start())


def written_parameters(sources: list[str]) -> set[Parameter]:
    """Those that are declared `out` or `inout`."""
    return {
        call.parameter(position)
        for code in sources
        for call in calls_in(code)
        for position, parameter in enumerate(call.arguments)
        if re.match(r"\s*(in)?out\s+\w", parameter)
    }


def changed_by(expression: str, written: set[Parameter]) -> set[str]:
    return {
        name
        for call in calls_in(expression)
        for position, argument in enumerate(call.arguments)
        if call.parameter(position) in written
        for name in re.findall(NAME, argument)[:1]
    }


def conflicts_of(call: Call, written: set[Parameter]) -> set[str]:
    """The variables that one argument changes and another uses."""
    return {
        name
        for position, argument in enumerate(call.arguments)
        for name in changed_by(argument, written)
        for elsewhere, other in enumerate(call.arguments)
        if elsewhere != position and name in re.findall(NAME, other)
    }


def main() -> int:
    sources = {file: re.sub(r"//.*", "", Path(file).read_text(encoding="utf-8")) for file in sys.argv[1:]}
    written = written_parameters(list(sources.values()))
    found = 0
    for file, code in sources.items():
        for call in calls_in(code):
            for name in sorted(conflicts_of(call, written)):
                line = code.count("\n", 0, call.offset) + 1
                print(f"{file}:{line}: one argument of {call.function} changes `{name}`, and another uses it")
                found += 1
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())
