// Reads an input on stdin. The layout has checked its letters and length; this checks the balance.
#include <stdio.h>

enum { VALID = 42, INVALID = 43 };

int main(void) {
    int depth = 0;
    for (int at = 1, c; (c = getchar()) == '(' || c == ')'; at++) {
        depth += c == '(' ? 1 : -1;
        if (depth < 0) {
            fprintf(stderr, "bracket %d closes nothing\n", at);
            return INVALID;
        }
    }
    if (depth > 0) fprintf(stderr, "the string ends at depth %d\n", depth);
    return depth > 0 ? INVALID : VALID;
}
