// Too slow: tries every route of one second, then of two seconds, and so on.
#include <cstdio>
#include <vector>
using namespace std;

const int MAX = 100000;
vector<int> route;

bool reaches(int x, int k, int seconds) {
    if (x < 0 || x > MAX) return false;
    route.push_back(x);
    if (seconds == 0 && x == k) return true;
    for (int y : {x - 1, x + 1, x * 2}) {
        if (seconds > 0 && reaches(y, k, seconds - 1)) return true;
    }
    route.pop_back();
    return false;
}

int main() {
    int n, k, seconds = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    while (!reaches(n, k, seconds)) seconds++;
    printf("%d\n", seconds);
    for (int x : route) printf("%d ", x);
    puts("");
}
