// Wrong: three decimal places are too few.
#include <math.h>
#include <stdio.h>

static char grid[102][103];

static int soil(int i, int j) { return grid[i][j] == '.'; }

int main(void) {
    int h, w;
    double p, total = 0;
    if (scanf("%d %d %lf", &h, &w, &p) != 3) return 1;
    for (int i = 1; i <= h; i++)
        if (scanf("%100s", grid[i] + 1) != 1) return 1;
    for (int i = 1; i <= h; i++)
        for (int j = 1; j <= w; j++)
            if (soil(i, j))
                total += p * pow(1 - p, soil(i - 1, j) + soil(i + 1, j) + soil(i, j - 1) + soil(i, j + 1));
    printf("%.3f\n", total);
}
