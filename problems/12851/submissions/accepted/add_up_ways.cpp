// BFS in which a point adds its count to every neighbour on the next level.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

const int MAX = 100000;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    vector<int> dist(MAX + 1, -1), ways(MAX + 1, 0);
    queue<int> q;
    dist[n] = 0;
    ways[n] = 1;
    q.push(n);
    while (!q.empty()) {
        int x = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX) continue;
            if (dist[y] == -1) {
                dist[y] = dist[x] + 1;
                q.push(y);
            }
            if (dist[y] == dist[x] + 1) ways[y] += ways[x];
        }
    }
    printf("%d\n%d\n", dist[k], ways[k]);
}
