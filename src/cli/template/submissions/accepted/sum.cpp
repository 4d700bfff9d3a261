// Adds the numbers in 64 bits.
#include <cstdio>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    long long sum = 0;
    for (int i = 0, a; i < n && scanf("%d", &a) == 1; i++) sum += a;
    printf("%lld\n", sum);
}
