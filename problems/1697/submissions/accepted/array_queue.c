// BFS on an array; times are stored plus one, so that 0 means unvisited.
#include <stdio.h>

int seen_at[100001], queue[100001];

int main(void) {
    int n, k, head = 0, tail = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    seen_at[n] = 1;
    queue[tail++] = n;
    while (!seen_at[k]) {
        int x = queue[head++];
        if (x > 0 && !seen_at[x - 1]) {
            seen_at[x - 1] = seen_at[x] + 1;
            queue[tail++] = x - 1;
        }
        if (x < 100000 && !seen_at[x + 1]) {
            seen_at[x + 1] = seen_at[x] + 1;
            queue[tail++] = x + 1;
        }
        if (x <= 50000 && !seen_at[x * 2]) {
            seen_at[x * 2] = seen_at[x] + 1;
            queue[tail++] = x * 2;
        }
    }
    printf("%d\n", seen_at[k] - 1);
    return 0;
}
