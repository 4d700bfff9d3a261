// BFS with parent links, trying the teleport first, so its routes differ from those of walk_first.cpp.
#include <stdio.h>

#define SIZE 100001

int dist[SIZE], parent[SIZE], queue[SIZE], route[SIZE];
char visited[SIZE];

int main(void) {
    int n, k, head = 0, tail = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    visited[n] = 1;
    queue[tail++] = n;
    while (!visited[k]) {
        int x = queue[head++];
        int next[3] = {x * 2, x + 1, x - 1};
        for (int i = 0; i < 3; i++) {
            int y = next[i];
            if (y >= 0 && y < SIZE && !visited[y]) {
                visited[y] = 1;
                dist[y] = dist[x] + 1;
                parent[y] = x;
                queue[tail++] = y;
            }
        }
    }
    for (int i = dist[k], x = k; i >= 0; i--, x = parent[x]) route[i] = x;
    printf("%d\n", dist[k]);
    for (int i = 0; i <= dist[k]; i++) printf("%d%c", route[i], i < dist[k] ? ' ' : '\n');
    return 0;
}
