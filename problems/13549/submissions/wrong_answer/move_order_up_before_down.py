# Mistake: marks points on push and tries x + 1 before x - 1, whose double would get there sooner.
from collections import deque

MAX = 100000

n, k = map(int, input().split())
dist = [-1] * (MAX + 1)
dist[n] = 0
queue = deque([n])
while dist[k] == -1:
    x = queue.popleft()
    if x * 2 <= MAX and dist[x * 2] == -1:
        dist[x * 2] = dist[x]
        queue.appendleft(x * 2)
    for y in (x + 1, x - 1):
        if 0 <= y <= MAX and dist[y] == -1:
            dist[y] = dist[x] + 1
            queue.append(y)
print(dist[k])
