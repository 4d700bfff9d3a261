# Mistake: puts the moves in a set, which merges the step and the teleport from 1 to 2.
from collections import deque

MAX = 100000

n, k = map(int, input().split())
dist = [-1] * (MAX + 1)
ways = [0] * (MAX + 1)
dist[n] = 0
ways[n] = 1
queue = deque([n])
while queue[0] != k:
    x = queue.popleft()
    moves = {x - 1, x + 1, x * 2}
    for y in moves:
        if 0 <= y <= MAX:
            if dist[y] == -1:
                dist[y] = dist[x] + 1
                queue.append(y)
            if dist[y] == dist[x] + 1:
                ways[y] += ways[x]
print(dist[k])
print(ways[k])
