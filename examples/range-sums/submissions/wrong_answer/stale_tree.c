// Wrong: the tree keeps what the case before left in it.
#include <stdio.h>

static long long a[100001], tree[100001];
static int n;

static void set(int p, long long x) {
    for (int i = p; i <= n; i += i & -i) tree[i] += x - a[p];
    a[p] = x;
}

static long long prefix(int p) {
    long long sum = 0;
    for (; p > 0; p -= p & -p) sum += tree[p];
    return sum;
}

int main(void) {
    int t, q, x, y;
    char kind[4];
    if (scanf("%d", &t) != 1) return 1;
    while (t-- && scanf("%d %d", &n, &q) == 2) {
        for (int i = 1; i <= n; i++) a[i] = 0;
        for (int i = 1; i <= n && scanf("%d", &x) == 1; i++) set(i, x);
        while (q-- && scanf("%3s %d %d", kind, &x, &y) == 3) {
            if (kind[1] == 'e') set(x, y);
            else printf("%lld\n", prefix(y) - prefix(x - 1));
        }
    }
}
