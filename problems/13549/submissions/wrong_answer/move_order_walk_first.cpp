// Mistake: marks points on push and steps before it teleports, so a step claims a point that is free.
#include <cstdio>
#include <deque>
#include <vector>
using namespace std;

const int MAX = 100000;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    vector<int> dist(MAX + 1, -1);
    deque<int> q = {n};
    dist[n] = 0;
    while (dist[k] == -1) {
        int x = q.front();
        q.pop_front();
        for (int y : {x - 1, x + 1}) {
            if (y < 0 || y > MAX || dist[y] != -1) continue;
            dist[y] = dist[x] + 1;
            q.push_back(y);
        }
        if (x * 2 <= MAX && dist[x * 2] == -1) {
            dist[x * 2] = dist[x];
            q.push_front(x * 2);
        }
    }
    printf("%d\n", dist[k]);
}
