"""Prints a balanced string. Arguments: a seed, the number of pairs, the chance of opening."""

import random
import sys

dice = random.Random(int(sys.argv[1]))
unopened, chance = int(sys.argv[2]), float(sys.argv[3])
depth = 0
brackets = []
while unopened or depth:
    if unopened and (depth == 0 or dice.random() < chance):
        brackets.append("(")
        unopened -= 1
        depth += 1
    else:
        brackets.append(")")
        depth -= 1
print("".join(brackets))
