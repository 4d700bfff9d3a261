/* bare PROGRAM FOLDER FIRST LAST TESTS: the least that any grader does. For each number from FIRST up to LAST it
 * starts the program on one of the folder's TESTS inputs, reads its output and waits. No limits, and no check. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count != 6) return 2;
    for (int run = atoi(arguments[3]); run < atoi(arguments[4]); run++) {
        char input[4096], output[4096], *argv[] = {arguments[1], NULL}, *environment[] = {NULL};
        int ends[2], status;
        pid_t child;
        posix_spawn_file_actions_t actions;
        snprintf(input, sizeof input, "%s/%d.in", arguments[2], run % atoi(arguments[5]));
        if (pipe2(ends, O_CLOEXEC) != 0) return 1;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
        if (posix_spawn(&child, argv[0], &actions, NULL, argv, environment) != 0) return 1;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        while (read(ends[0], output, sizeof output) > 0) {}
        close(ends[0]);
        if (waitpid(child, &status, 0) != child || status != 0) return 1;
    }
    return 0;
}
