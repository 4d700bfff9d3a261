// Mistake: leaves 0 off the line.
#include <stdio.h>

#define MAX 500000

char visited[2][MAX + 1];
int queue[2 * (MAX + 1)], head, tail;

int on_line(int x) {
    return 0 < x && x <= MAX;
}

int main(void) {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    visited[0][n] = 1;
    queue[tail++] = n;
    for (int t = 0; on_line(k); t++, k += t) {
        if (visited[t % 2][k]) {
            printf("%d\n", t);
            return 0;
        }
        char *seen = visited[(t + 1) % 2];
        for (int level_end = tail; head < level_end; head++) {
            int next[3] = {queue[head] - 1, queue[head] + 1, queue[head] * 2};
            for (int i = 0; i < 3; i++) {
                if (!on_line(next[i]) || seen[next[i]]) continue;
                seen[next[i]] = 1;
                queue[tail++] = next[i];
            }
        }
    }
    puts("-1");
    return 0;
}
