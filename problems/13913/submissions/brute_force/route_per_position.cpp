// Too large and too slow: keeps a whole route for every position.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

const int MAX = 100000;
vector<int> route[MAX + 1];

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    queue<int> q;
    route[n] = {n};
    q.push(n);
    while (route[k].empty()) {
        int x = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || !route[y].empty()) continue;
            route[y] = route[x];
            route[y].push_back(y);
            q.push(y);
        }
    }
    printf("%zu\n", route[k].size() - 1);
    for (int x : route[k]) printf("%d ", x);
    puts("");
}
