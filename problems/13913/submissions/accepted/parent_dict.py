# BFS with the parent links in a dictionary.
from collections import deque

MAX = 100000


def find_route(n: int, k: int) -> list[int]:
    parent = {n: n}
    queue = deque([n])
    while k not in parent:
        x = queue.popleft()
        for y in (x + 1, x - 1, x * 2):
            if 0 <= y <= MAX and y not in parent:
                parent[y] = x
                queue.append(y)
    route = [k]
    while route[-1] != n:
        route.append(parent[route[-1]])
    return route[::-1]


answer = find_route(*map(int, input().split()))
print(len(answer) - 1)
print(" ".join(map(str, answer)))
