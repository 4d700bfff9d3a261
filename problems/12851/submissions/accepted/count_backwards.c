// BFS for the times, then a recursion from K over the moves that lose no time.
#include <stdio.h>
#include <string.h>

#define SIZE 100001

int dist[SIZE], queue[SIZE], head, tail;

void visit(int x, int time) {
    if (x >= 0 && x < SIZE && dist[x] == -1) {
        dist[x] = time;
        queue[tail++] = x;
    }
}

int ways(int x, int time) {
    if (x < 0 || x >= SIZE || dist[x] != time) return 0;
    if (time == 0) return 1;
    int total = ways(x - 1, time - 1) + ways(x + 1, time - 1);
    if (x % 2 == 0) total += ways(x / 2, time - 1);
    return total;
}

int main(void) {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    if (n >= k) {
        printf("%d\n1\n", n - k);
        return 0;
    }
    memset(dist, -1, sizeof dist);
    visit(n, 0);
    while (head < tail) {
        int x = queue[head++];
        visit(x - 1, dist[x] + 1);
        visit(x + 1, dist[x] + 1);
        visit(x * 2, dist[x] + 1);
    }
    printf("%d\n%d\n", dist[k], ways(k, dist[k]));
    return 0;
}
