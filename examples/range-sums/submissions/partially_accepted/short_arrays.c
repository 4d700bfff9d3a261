// Gives up on an array that is too long for the small group.
#include <stdio.h>

int main(void) {
    int a[101], t, n, q, x, y;
    char kind[4];
    if (scanf("%d", &t) != 1) return 1;
    while (t-- && scanf("%d %d", &n, &q) == 2 && n <= 100) {
        for (int i = 1; i <= n && scanf("%d", &x) == 1; i++) a[i] = x;
        while (q-- && scanf("%3s %d %d", kind, &x, &y) == 3) {
            if (kind[1] == 'e') {
                a[x] = y;
                continue;
            }
            long long sum = 0;
            for (int i = x; i <= y; i++) sum += a[i];
            printf("%lld\n", sum);
        }
    }
}
