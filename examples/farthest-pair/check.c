// Called as `check INPUT OUTPUT ANSWER`. Accepts any pair as far apart as the answer's.
#include <stdio.h>

enum { ACCEPTED = 0, WRONG = 1, JUDGE_FAULT = 3, MOST = 50001 };

static int n, first[MOST], next[2 * MOST], to[2 * MOST], edges;

static void join(int u, int v) {
    to[++edges] = v;
    next[edges] = first[u];
    first[u] = edges;
}

// -1 if the goal is not on this side of `parent`.
static int distance(int u, int parent, int goal) {
    if (u == goal) return 0;
    for (int e = first[u]; e; e = next[e]) {
        int rest = to[e] == parent ? -1 : distance(to[e], u, goal);
        if (rest >= 0) return rest + 1;
    }
    return -1;
}

// How far apart the pair in a file is; -1 if it holds anything but two vertices.
static int span(const char *path) {
    FILE *file = fopen(path, "r");
    int u, v;
    char extra;
    if (!file || fscanf(file, "%9d%*1[ \t\r\n]%9d", &u, &v) != 2) return -1;
    if (fscanf(file, " %c", &extra) == 1 || u < 1 || u > n || v < 1 || v > n) return -1;
    return distance(u, 0, v);
}

int main(int argc, char **argv) {
    FILE *input = argc == 4 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%d", &n) != 1) return JUDGE_FAULT;
    for (int u, v; fscanf(input, "%d %d", &u, &v) == 2;) join(u, v), join(v, u);
    int found = span(argv[2]), best = span(argv[3]);
    if (found < 0) {
        fprintf(stderr, "expected two vertices from 1 to %d\n", n);
        return WRONG;
    }
    if (found == best) return ACCEPTED;
    fprintf(stderr, "the pair is %d apart, and the answer's is %d apart\n", found, best);
    return found < best ? WRONG : JUDGE_FAULT;
}
