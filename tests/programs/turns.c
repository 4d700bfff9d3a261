/* Sleeps for the milliseconds in its input, then fails so that the report shows when it ran. */
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(void) {
    long start = microseconds(), pause = 0;
    if (scanf("%ld", &pause) != 1 || open("/proc/self/status", O_RDONLY) < 0) return 2;
    usleep(pause * 1000);
    fprintf(stderr, "ran %ld %ld\n", start, microseconds());
    return 1;
}
