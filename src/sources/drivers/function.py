"""Calls one function of a submission. Each input line is an argument in JSON, and the result is printed in JSON."""

import json
import os
import sys
import typing
from collections import deque
from types import ModuleType

NAME = "FUNCTION_NAME"


def load() -> "dict[str, typing.Any]":
    path = os.path.join(os.path.dirname(__file__), "solution.py")
    module = sys.modules["solution"] = ModuleType("solution")
    names = vars(module)
    names.update({name: getattr(typing, name) for name in typing.__all__}, __file__=path)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    try:
        exec(code, names)  # noqa: S102
    except (EOFError, SystemExit):
        # Its author's own trial, which finds no input or ends the program, says nothing about the function.
        if find(names) is None:
            raise
    return names


def find(names: "dict[str, typing.Any]") -> typing.Any:
    holder: typing.Any = names.get("Solution")
    return getattr(holder(), NAME) if holder and hasattr(holder, NAME) else names.get(NAME)


def plain(value: typing.Any) -> typing.Any:
    if isinstance(value, (set, frozenset)):
        return sorted(value)
    if isinstance(value, (deque, range)):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{NAME} returned a {type(value).__name__}, which has no form in JSON")


def main() -> None:
    arguments = [json.loads(line) for line in sys.stdin.buffer if line.strip()]
    with os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace") as result:
        os.dup2(2, 1)
        function = find(load())
        if function is None:
            raise NameError(f"the submission defines no function {NAME}, and no method Solution.{NAME}")
        print(json.dumps(function(*arguments), default=plain, ensure_ascii=False), file=result)


main()
