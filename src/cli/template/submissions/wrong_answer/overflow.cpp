// Wrong: 32 bits are too few.
#include <cstdio>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    unsigned sum = 0;
    for (int i = 0, a; i < n && scanf("%d", &a) == 1; i++) sum += a;
    printf("%d\n", (int)sum);
}
