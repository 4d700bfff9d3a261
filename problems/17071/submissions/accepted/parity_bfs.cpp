// BFS over (position, parity of the time), then follow the hider second by second.
#include <cstdio>
#include <cstring>
#include <queue>
#include <utility>
using namespace std;

const int MAX = 500000;
int dist[MAX + 1][2];

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    memset(dist, -1, sizeof dist);
    queue<pair<int, int>> q;
    dist[n][0] = 0;
    q.push({n, 0});
    while (!q.empty()) {
        auto [x, parity] = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || dist[y][1 - parity] != -1) continue;
            dist[y][1 - parity] = dist[x][parity] + 1;
            q.push({y, 1 - parity});
        }
    }
    for (int t = 0; k <= MAX; t++, k += t) {
        if (dist[k][t % 2] <= t) {
            printf("%d\n", t);
            return 0;
        }
    }
    puts("-1");
}
