// Too slow: every entry of the queue carries its own copy of the route.
#include <cstdio>
#include <list>
#include <queue>
using namespace std;

const int MAX = 100000;
bool visited[MAX + 1];

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    queue<list<int>> q;
    visited[n] = true;
    q.push({n});
    while (q.front().back() != k) {
        list<int> route = q.front();
        q.pop();
        int x = route.back();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || visited[y]) continue;
            visited[y] = true;
            q.push(route);
            q.back().push_back(y);
        }
    }
    printf("%zu\n", q.front().size() - 1);
    for (int x : q.front()) printf("%d ", x);
    puts("");
}
