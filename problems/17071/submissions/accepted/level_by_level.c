// One BFS level a second, with a visited array for even seconds and one for odd.
#include <stdio.h>

#define MAX 500000

char visited[2][MAX + 1];
int queue[2 * (MAX + 1)], head, tail;

void visit(int x, int t) {
    if (x >= 0 && x <= MAX && !visited[t % 2][x]) {
        visited[t % 2][x] = 1;
        queue[tail++] = x;
    }
}

int main(void) {
    int n, k, t = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    visit(n, 0);
    while (k <= MAX && !visited[t % 2][k]) {
        int level_end = tail;
        t++;
        k += t;
        while (head < level_end) {
            int x = queue[head++];
            visit(x - 1, t);
            visit(x + 1, t);
            visit(x * 2, t);
        }
    }
    printf("%d\n", k <= MAX ? t : -1);
    return 0;
}
