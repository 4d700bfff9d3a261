# Mistake: teleports while that gets closer and then walks, although earlier steps count double.
x, k = map(int, input().split())
time = 0
while x != k:
    if abs(k - x * 2) < abs(k - x):
        x *= 2
    elif x < k:
        x += 1
    else:
        x -= 1
    time += 1
print(time)
