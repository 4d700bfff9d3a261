// Peels leaves off, handing each one's deepest descendant up. Its pair often differs from the reference's.
#include <stdio.h>

enum { MOST = 50001 };

static int degree[MOST], neighbours[MOST], depth[MOST], deepest[MOST];

int main(void) {
    int n, best = 0, a = 0, b = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int u, v; scanf("%d %d", &u, &v) == 2;)
        degree[u]++, degree[v]++, neighbours[u] ^= v, neighbours[v] ^= u;
    for (int u = 1; u <= n; u++) deepest[u] = u;
    for (int start = 1; start <= n; start++) {
        for (int leaf = start; degree[leaf] == 1; leaf = neighbours[leaf]) {
            int up = neighbours[leaf], reach = depth[leaf] + 1;
            if (reach + depth[up] > best) best = reach + depth[up], a = deepest[leaf], b = deepest[up];
            if (reach > depth[up]) depth[up] = reach, deepest[up] = deepest[leaf];
            degree[leaf]--, degree[up]--, neighbours[up] ^= leaf;
        }
    }
    printf("%d %d\n", a, b);
}
