// Mistake: takes 0 to mean "no parent", although 0 is a position.
#include <stdio.h>

#define SIZE 100001

int parent[SIZE], queue[SIZE], route[SIZE];
char visited[SIZE];

int main(void) {
    int n, k, head = 0, tail = 0, length = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    visited[n] = 1;
    queue[tail++] = n;
    while (!visited[k]) {
        int x = queue[head++];
        int next[3] = {x - 1, x + 1, x * 2};
        for (int i = 0; i < 3; i++) {
            int y = next[i];
            if (y < 0 || y >= SIZE || visited[y]) continue;
            visited[y] = 1;
            parent[y] = x;
            queue[tail++] = y;
        }
    }
    route[length++] = k;
    for (int x = parent[k]; x != 0; x = parent[x]) route[length++] = x;
    printf("%d\n", length - 1);
    while (length > 0) printf("%d ", route[--length]);
    puts("");
    return 0;
}
