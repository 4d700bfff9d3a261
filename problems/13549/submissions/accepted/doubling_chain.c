// Plain BFS over steps; a new point brings all its doubles into the same level.
#include <stdio.h>
#include <string.h>

#define SIZE 100001

int dist[SIZE], queue[SIZE], head, tail;

void visit(int x, int time) {
    while (x >= 0 && x < SIZE && dist[x] == -1) {
        dist[x] = time;
        queue[tail++] = x;
        x *= 2;
    }
}

int main(void) {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    memset(dist, -1, sizeof dist);
    visit(n, 0);
    while (head < tail) {
        int x = queue[head++];
        visit(x + 1, dist[x] + 1);
        visit(x - 1, dist[x] + 1);
    }
    printf("%d\n", dist[k]);
    return 0;
}
