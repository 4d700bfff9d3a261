// Mistake: counts only moves that arrive at K, so it finds 0 ways when N = K.
#include <stdio.h>
#include <string.h>

#define SIZE 100001

int dist[SIZE], ways[SIZE], queue[SIZE];

int main(void) {
    int n, k, head = 0, tail = 0, arrivals = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    memset(dist, -1, sizeof dist);
    dist[n] = 0;
    ways[n] = 1;
    queue[tail++] = n;
    while (head < tail) {
        int x = queue[head++];
        int next[3] = {x - 1, x + 1, x * 2};
        for (int i = 0; i < 3; i++) {
            int y = next[i];
            if (y < 0 || y >= SIZE) continue;
            if (dist[y] == -1) {
                dist[y] = dist[x] + 1;
                queue[tail++] = y;
            }
            if (dist[y] != dist[x] + 1) continue;
            ways[y] += ways[x];
            if (y == k) arrivals += ways[x];
        }
    }
    printf("%d\n%d\n", dist[k], arrivals);
    return 0;
}
