// Mistake: assumes that a seeker who arrives early can wait for any number of seconds.
#include <stdio.h>
#include <string.h>

#define MAX 500000

int dist[MAX + 1], queue[MAX + 1];

int main(void) {
    int n, k, head = 0, tail = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    memset(dist, -1, sizeof dist);
    dist[n] = 0;
    queue[tail++] = n;
    while (head < tail) {
        int x = queue[head++];
        int next[3] = {x - 1, x + 1, x * 2};
        for (int i = 0; i < 3; i++) {
            if (next[i] < 0 || next[i] > MAX || dist[next[i]] != -1) continue;
            dist[next[i]] = dist[x] + 1;
            queue[tail++] = next[i];
        }
    }
    for (int t = 0; k <= MAX; t++, k += t) {
        if (dist[k] <= t) {
            printf("%d\n", t);
            return 0;
        }
    }
    puts("-1");
    return 0;
}
