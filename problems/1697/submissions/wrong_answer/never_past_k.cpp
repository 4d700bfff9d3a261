// Mistake: never goes past K, although overshooting and stepping back can be faster.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    int limit = max(n, k);
    vector<int> dist(limit + 1, -1);
    queue<int> q;
    dist[n] = 0;
    q.push(n);
    while (dist[k] == -1) {
        int x = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > limit || dist[y] != -1) continue;
            dist[y] = dist[x] + 1;
            q.push(y);
        }
    }
    printf("%d\n", dist[k]);
}
