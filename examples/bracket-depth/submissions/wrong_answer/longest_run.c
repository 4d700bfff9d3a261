// Wrong: the longest run of opening brackets need not start at depth 0.
#include <stdio.h>

int main(void) {
    int depth = 0, deepest = 0;
    for (int c; (c = getchar()) == '(' || c == ')';) {
        depth = c == '(' ? depth + 1 : 0;
        if (depth > deepest) deepest = depth;
    }
    printf("%d\n", deepest);
}
