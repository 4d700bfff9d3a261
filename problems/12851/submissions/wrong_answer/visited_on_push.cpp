// Mistake: marks points on push, so routes that join before K are counted once.
#include <cstdio>
#include <queue>
#include <utility>
using namespace std;

const int MAX = 100000;
bool visited[MAX + 1];

int main() {
    int n, k, best = -1, ways = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    queue<pair<int, int>> q;
    visited[n] = true;
    q.push({n, 0});
    while (!q.empty()) {
        auto [x, time] = q.front();
        q.pop();
        if (best != -1 && time > best) break;
        if (x == k) {
            best = time;
            ways++;
            continue;
        }
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || (visited[y] && y != k)) continue;
            visited[y] = true;
            q.push({y, time + 1});
        }
    }
    printf("%d\n%d\n", best, ways);
}
