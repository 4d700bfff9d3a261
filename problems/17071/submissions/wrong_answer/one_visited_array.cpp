// Mistake: one visited array, so a point is never reached again with the other parity.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

const int MAX = 500000;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    vector<int> dist(MAX + 1, -1);
    queue<int> q;
    dist[n] = 0;
    q.push(n);
    while (!q.empty()) {
        int x = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || dist[y] != -1) continue;
            dist[y] = dist[x] + 1;
            q.push(y);
        }
    }
    for (int t = 0; k <= MAX; t++, k += t) {
        if (dist[k] <= t && (t - dist[k]) % 2 == 0) {
            printf("%d\n", t);
            return 0;
        }
    }
    puts("-1");
}
