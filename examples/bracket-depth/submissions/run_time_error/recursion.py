"""Recurses once for each level, past Python's default limit of 1,000 calls."""

brackets = iter(input())


def deepest() -> int:
    best = 0
    while next(brackets, ")") == "(":
        best = max(best, 1 + deepest())
    return best


print(deepest())
