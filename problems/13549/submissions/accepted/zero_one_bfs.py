# 0-1 BFS: teleports go to the front of the deque and steps to the back.
from collections import deque

MAX = 100000


def least_time(n: int, k: int) -> int:
    dist = [10**9] * (MAX + 1)
    dist[n] = 0
    queue = deque([n])
    while queue[0] != k:
        x = queue.popleft()
        time = dist[x]
        if x * 2 <= MAX and time < dist[x * 2]:
            dist[x * 2] = time
            queue.appendleft(x * 2)
        for y in (x - 1, x + 1):
            if 0 <= y <= MAX and time + 1 < dist[y]:
                dist[y] = time + 1
                queue.append(y)
    return dist[k]


print(least_time(*map(int, input().split())))
