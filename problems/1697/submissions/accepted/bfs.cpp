// BFS with the time stored beside each position in the queue.
#include <iostream>
#include <queue>
#include <utility>
using namespace std;

const int MAX = 100000;
bool visited[MAX + 1];

int main() {
    int n, k;
    cin >> n >> k;
    queue<pair<int, int>> q;
    visited[n] = true;
    q.push({n, 0});
    while (q.front().first != k) {
        auto [x, time] = q.front();
        q.pop();
        for (int y : {x - 1, x + 1, x * 2}) {
            if (y < 0 || y > MAX || visited[y]) continue;
            visited[y] = true;
            q.push({y, time + 1});
        }
    }
    cout << q.front().second << '\n';
}
