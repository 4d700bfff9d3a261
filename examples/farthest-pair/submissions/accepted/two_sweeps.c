// The vertex farthest from any start is one end of a longest path.
#include <stdio.h>

enum { MOST = 50001 };

static int first[MOST], next[2 * MOST], to[2 * MOST], edges, queue[MOST], parent[MOST];

static void join(int u, int v) {
    to[++edges] = v;
    next[edges] = first[u];
    first[u] = edges;
}

static int farthest(int start) {
    int size = 0;
    queue[size++] = start;
    parent[start] = 0;
    for (int i = 0; i < size; i++)
        for (int u = queue[i], e = first[u]; e; e = next[e])
            if (to[e] != parent[u]) parent[queue[size++] = to[e]] = u;
    return queue[size - 1];
}

int main(void) {
    int n, u, v;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d %d", &u, &v) == 2) join(u, v), join(v, u);
    int end = farthest(1);
    printf("%d %d\n", end, farthest(end));
}
