// Counts the open brackets.
#include <stdio.h>

int main(void) {
    int depth = 0, deepest = 0;
    for (int c; (c = getchar()) == '(' || c == ')';) {
        depth += c == '(' ? 1 : -1;
        if (depth > deepest) deepest = depth;
    }
    printf("%d\n", deepest);
}
