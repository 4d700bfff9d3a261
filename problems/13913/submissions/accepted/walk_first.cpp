// BFS with parent links, trying the steps before the teleport.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

const int MAX = 100000;

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    vector<int> parent(MAX + 1, -1);
    queue<int> q;
    parent[n] = n;
    q.push(n);
    while (q.front() != k) {
        int x = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || parent[y] != -1) continue;
            parent[y] = x;
            q.push(y);
        }
    }
    vector<int> route = {k};
    while (route.back() != n) route.push_back(parent[route.back()]);
    int time = route.size() - 1;
    printf("%d\n", time);
    for (int i = time; i >= 0; i--) printf("%d ", route[i]);
    puts("");
}
