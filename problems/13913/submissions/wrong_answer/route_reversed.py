# Mistake: prints the route as the parent links give it, from K back to N.
from collections import deque

MAX = 100000

n, k = map(int, input().split())
parent = [-1] * (MAX + 1)
parent[n] = n
queue = deque([n])
while parent[k] == -1:
    x = queue.popleft()
    for y in (x - 1, x + 1, x * 2):
        if 0 <= y <= MAX and parent[y] == -1:
            parent[y] = x
            queue.append(y)

route = [k]
while route[-1] != n:
    route.append(parent[route[-1]])
print(len(route) - 1)
print(" ".join(map(str, route)))
