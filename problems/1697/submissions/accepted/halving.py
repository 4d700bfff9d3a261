# Recursion backwards from K: halve an even point, or step to an even one.
def least_time(n: int, k: int) -> int:
    if k <= n:
        return n - k
    if k == 1:
        return 1
    if k % 2 == 0:
        return min(k - n, least_time(n, k // 2) + 1)
    return min(least_time(n, k - 1), least_time(n, k + 1)) + 1


print(least_time(*map(int, input().split())))
