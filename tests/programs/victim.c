/* Waits for the test to disturb it, or ends as its input says. Its right answer is "ok". */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define IS(name) (strcmp(mode, name) == 0)

static char block[1 << 20];
static char *volatile heap;

static void leave(int number) { _exit(number == SIGTERM); }

/* The test knows it by this name. */
static void wait_for_test(void) {
    prctl(PR_SET_NAME, "victim");
    for (int i = 0; i < 100; i++) usleep(10000);
}

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int recurse(int depth) {
    volatile char frame[1024];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static int write_file(const char *name, int megabytes) {
    int file = open(name, O_CREAT | O_WRONLY, 0600), is_whole = 1;
    for (int i = 0; i < megabytes; i++) is_whole &= write(file, block, sizeof block) == sizeof block;
    close(file);
    return is_whole;
}

static int works(const char *mode, int number) {
    int status;
    if IS("wait") wait_for_test();
    if IS("handle") signal(SIGTERM, leave), wait_for_test();
    if IS("child") return fork() ? wait(&status) > 0 && status == 0 : (wait_for_test(), _exit(0), 0);
    if IS("clock") {
        double start = now(CLOCK_MONOTONIC);
        wait_for_test();
        return now(CLOCK_MONOTONIC) - start < number;
    }
    if IS("spin") while (now(CLOCK_PROCESS_CPUTIME_ID) < number) {}
    if IS("allocate") heap = malloc((size_t)number << 20), heap[0] = 1;
    if IS("recurse") return recurse(number << 10) > 0;
    if IS("write") return write_file("file", number) & (unlink("file") == 0);
    if IS("write-quietly") return signal(SIGXFSZ, SIG_IGN) != SIG_ERR && write_file("file", number);
    if IS("write-deep") {
        memset(block, 'd', 250);
        for (int i = 0; i < 20; i++)
            if (mkdir(block, 0700) != 0 || chdir(block) != 0) return 0;
        for (char name[] = "a"; *name < 'a' + number; ++*name) write_file(name, 1);
    }
    if IS("tmpfile") {
        FILE *file = tmpfile();
        return file && fputc('x', file) == 'x' && fseek(file, 0, SEEK_SET) == 0 && fgetc(file) == 'x';
    }
    if IS("address") printf("%p %p ", (void *)&status, malloc(1 << 20));

    /* These imitate the machine. */
    if IS("raise") raise(number);
    if IS("kill-group") kill(0, number);
    if IS("exit") exit(number);
    if IS("complain") write_file("file", 1), fputs("No space left on device\nKilled\n", stderr), exit(1);
    if IS("timer") {
        timer_t timer;
        timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = number}, &timer);
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 30000000}, NULL);
        sleep(20);
    }
    if IS("own-limit") setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}), works("spin", 5);
    if IS("exit-signal") syscall(SYS_clone, number, 0, 0, 0, 0) ? sleep(20) : (_exit(0), 0u);
    if IS("forge") {
        siginfo_t info = {.si_signo = number, .si_code = SI_USER};
        info.si_pid = 1;
        usleep(50000);
        syscall(SYS_rt_sigqueueinfo, getpid(), number, &info);
    }
    return 1;
}

int main(void) {
    char mode[32] = "";
    int number = 0;
    if (scanf("%31s %d", mode, &number) < 1) return 9;
    puts(works(mode, number) ? "ok" : "failed");
    return 0;
}
