/* Makes the calls that its input names while a fast timer's handler, which restarts nothing, keeps running.
 * It prints "ok", or what failed. Every loop is bounded. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEED(holds) do { if (!(holds)) { printf("%s: %s\n", #holds, strerror(errno)); exit(0); } } while (0)
#define IS(name) (strcmp(mode, name) == 0)

static char mode[32];
static volatile sig_atomic_t raised;

static void count(int number) { raised += number == SIGUSR1; }

static void *nothing(void *unused) { return unused; }

static int mask_is_own(void) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, SIGUSR2) && !sigismember(&blocked, SIGALRM);
}

static void attempt(int round) {
    int ends[2], status;
    if IS("fork") {
        int child = fork();
        NEED(child >= 0);
        if (child == 0) _exit(!mask_is_own());
        while (waitpid(child, &status, 0) < 0) NEED(errno == EINTR);
        NEED(status == 0);
    }
    if (IS("stop") && round < 5) {
        int child = fork();
        NEED(child >= 0);
        if (child == 0) _exit(raise(SIGSTOP));
        while (waitpid(child, &status, WUNTRACED) < 0) NEED(errno == EINTR);
        NEED(WIFSTOPPED(status) && kill(child, SIGCONT) == 0);
        while (waitpid(child, &status, 0) < 0) NEED(errno == EINTR);
        NEED(status == 0);
    }
    if IS("pipe") NEED(pipe(ends) == 0 && close(ends[0]) == 0 && close(ends[1]) == 0);
    if IS("kill") NEED(kill(getpid(), SIGUSR1) == 0 && raise(SIGUSR1) == 0 && raised == 2 * round + 2);
    if IS("thread") {
        pthread_t thread;
        NEED(pthread_create(&thread, NULL, nothing, NULL) == 0 && pthread_join(thread, NULL) == 0);
    }
    if IS("map") {
        void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        NEED(page != MAP_FAILED && munmap(page, 4096) == 0);
    }
    if IS("files") {
        NEED(close(open("file", O_RDWR | O_CREAT | O_EXCL, 0600)) == 0 && unlink("file") == 0);
        if (round < 60) NEED(mkdir("folder", 0700) == 0 && rmdir("folder") == 0);
    }
    if IS("limit") NEED(prlimit(getpid(), RLIMIT_CORE, NULL, &(struct rlimit){0, 0}) == 0);
    if (IS("interruptible") && round == 0) {
        NEED(pipe(ends) == 0 && read(ends[0], &status, 1) == -1 && errno == EINTR);
        NEED(usleep(900000) == -1 && pause() == -1);
    }
    NEED(mask_is_own());
}

int main(void) {
    if (scanf("%31s", mode) != 1) return 9;
    struct sigaction action = {.sa_handler = count};
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR2);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    NEED(!sigaction(SIGALRM, &action, NULL) && !sigaction(SIGCHLD, &action, NULL) && !sigaction(SIGUSR1, &action, NULL));
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (int round = 0; round < 200; round++) attempt(round);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    puts("ok");
    return 0;
}
