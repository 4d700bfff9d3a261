// Too slow: rebuilds the set of all the seeker's positions in every second.
#include <cstdio>
#include <set>
using namespace std;

const int MAX = 500000;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    set<int> now = {n};
    for (int t = 0; k <= MAX; t++, k += t) {
        if (now.count(k)) {
            printf("%d\n", t);
            return 0;
        }
        set<int> next;
        for (int x : now) {
            for (int y : {x - 1, x + 1, x * 2}) {
                if (0 <= y && y <= MAX) next.insert(y);
            }
        }
        now.swap(next);
    }
    puts("-1");
}
