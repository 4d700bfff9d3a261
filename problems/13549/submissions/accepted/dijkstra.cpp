// Dijkstra's algorithm with a binary heap.
#include <cstdio>
#include <functional>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

const int MAX = 100000, INF = 1000000000;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    vector<int> dist(MAX + 1, INF);
    priority_queue<pair<int, int>, vector<pair<int, int>>, greater<>> heap;
    auto relax = [&](int x, int time) {
        if (x < 0 || x > MAX || dist[x] <= time) return;
        dist[x] = time;
        heap.push({time, x});
    };
    relax(n, 0);
    while (heap.top().second != k) {
        auto [time, x] = heap.top();
        heap.pop();
        if (time > dist[x]) continue;
        relax(x - 1, time + 1);
        relax(x + 1, time + 1);
        relax(x * 2, time);
    }
    printf("%d\n", dist[k]);
}
