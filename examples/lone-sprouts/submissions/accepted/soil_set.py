"""Keeps the soil in a set. It prints other digits than the reference, within the tolerance."""

height, _, chance = input().split()
p = float(chance)
soil = {(i, j) for i in range(int(height)) for j, c in enumerate(input()) if c == "."}
sides = [(-1, 0), (1, 0), (0, -1), (0, 1)]
counts = (sum((i + di, j + dj) in soil for di, dj in sides) for i, j in soil)
print(sum(p * (1 - p) ** count for count in counts))
