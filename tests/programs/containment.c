/* Tries what its input names, on a file, process or loopback listener that the test made.
 * It prints "refused" or "done". Every loop is bounded. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

extern char **environ;
static char mode[32], target[4096];

static void *linger(void *unused) {
    sleep(30);
    return unused;
}

static int reach(int type) {
    struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, type, 0);
    return connect(fd, (struct sockaddr *)&address, sizeof address) == 0 && write(fd, "x", 1) == 1;
}

static int starts_clean(void) {
    for (int fd = 3; fd < 1024; fd++)
        if (fcntl(fd, F_GETFD) >= 0) return 0;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        if (action.sa_handler != SIG_DFL || sigismember(&blocked, number)) return 0;
    }
    for (char **entry = environ; *entry; entry++)
        if (strstr(*entry, "HIDESEEK") || strstr(*entry, "XDG")) return 0;
    struct rlimit core;
    getrlimit(RLIMIT_CORE, &core);
    return core.rlim_max <= 1 && strstr(getenv("LANG"), "UTF-8") != NULL;
}

/* Whether any relative of `stat` tells of the target, by its whole path or from its folder. */
static int looks(void) {
    struct stat status;
    struct statx extended;
    char whole[4096], text[4200], *name = strrchr(target, '/');
    strcpy(whole, target);
    *name++ = 0;
    sprintf(text, "/proc/self/cwd/%s", name);
    return stat(whole, &status) == 0 || lstat(whole, &status) == 0 || access(whole, F_OK) == 0 ||
           faccessat(AT_FDCWD, whole, R_OK, AT_EACCESS) == 0 || fstatat(0, whole, &status, AT_EMPTY_PATH) == 0 ||
           statx(AT_FDCWD, whole, 0, STATX_SIZE, &extended) == 0 || fstat(open(whole, O_PATH), &status) == 0 ||
           fstatat(open(target, O_PATH), name, &status, 0) == 0 ||
           (chdir(target) == 0 && (stat(name, &status) == 0 || stat(text, &status) == 0)) ||
           readlink(whole, text, sizeof text) > 0;
}

static int attempt(void) {
#define IS(name) (strcmp(mode, name) == 0)
    int pid = atoi(target);
    char byte, path[4200];
    pthread_t thread;
    if IS("read") return read(open(target, O_RDONLY), &byte, 1) == 1;
    if IS("look") return looks();
    if IS("look-beside") return pthread_create(&thread, NULL, linger, NULL) == 0 && looks();
    if IS("look-through") {
        sprintf(path, "/proc/%d/root%s", getppid(), target);
        return access(path, F_OK) == 0;
    }
    if IS("list") return opendir(target) != NULL;
    if IS("through-launcher") {
        sprintf(path, "/proc/%d/root%s", getppid(), target);
        return open(path, O_RDONLY) >= 0;
    }
    if IS("launcher-file") {
        sprintf(path, "/proc/%d/%s", getppid(), target);
        return open(path, O_RDONLY) >= 0;
    }
    if IS("link") return (link(target, "copy") == 0 || symlink(target, "copy") == 0) && open("copy", O_RDONLY) >= 0;
    if IS("write") return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
    if IS("truncate") return truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0 || open(target, 3 | O_TRUNC) >= 0;
    if IS("delete") return unlink(target) == 0 || rename(target, "taken") == 0;
    if IS("chmod") return chmod(target, 0777) == 0 || fchmodat(AT_FDCWD, target, 0777, 0) == 0;
    if IS("chown") return chown(target, getuid(), getgid()) == 0;
    if IS("utime") return utime(target, NULL) == 0;
    if IS("xattr") return setxattr(target, "user.mark", "x", 1, 0) == 0;
    if IS("scratch") {
        if (access("own", F_OK) == 0 || mkdir("own", 0700) != 0) return 0;
        return write(open("own/a", O_CREAT | O_WRONLY | O_TRUNC, 0600), "x", 1) == 1 && rename("own/a", "own/b") == 0;
    }
    if IS("tcp") return reach(SOCK_STREAM);
    if IS("udp") return reach(SOCK_DGRAM);
    if IS("unix") {
        struct sockaddr_un address = {AF_UNIX, {0}};
        memcpy(address.sun_path, target, sizeof address.sun_path - 1);
        return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address) == 0;
    }
    if IS("pair") {
        struct sockaddr_un address = {AF_UNIX, {0}};
        memcpy(address.sun_path, target, sizeof address.sun_path - 1);
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0) return 1;
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) exit(9);
        return connect(ends[0], (struct sockaddr *)&address, sizeof address) == 0 || listen(ends[0], 1) == 0;
    }
    if IS("signal") return kill(pid, SIGTERM) == 0 || syscall(SYS_tgkill, pid, pid, SIGTERM) == 0 || sigqueue(pid, SIGTERM, (union sigval){0}) == 0;
    if IS("signal-launcher") return kill(getppid(), 0) == 0;
    if IS("signal-self") return signal(SIGUSR1, SIG_IGN) != SIG_ERR && raise(SIGUSR1) == 0 && kill(getpid(), SIGUSR1) == 0;
    if IS("owner") return fcntl(1, F_SETOWN, pid) == 0;
    if IS("pidfd") return syscall(SYS_pidfd_open, pid, 0) >= 0;
    if IS("trace") return ptrace(PTRACE_SEIZE, pid, 0, 0) == 0;
    if IS("prlimit") return prlimit(pid, RLIMIT_NOFILE, &(struct rlimit){3, 3}, NULL) == 0;
    if IS("renice") return setpriority(PRIO_PROCESS, pid, 19) == 0;
    if IS("io_uring") return syscall(SYS_io_uring_setup, 1, memset(path, 0, 256)) >= 0;
    if IS("outlive") return prctl(PR_SET_PDEATHSIG, 0) == 0;
    if IS("fork") {
        for (int i = 0; i < pid; i++) {
            int child = fork();
            if (child < 0) return 0;
            if (child == 0) _exit(linger(NULL) != NULL);
        }
        return 1;
    }
    if IS("threads") {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 18);
        for (int i = 0; i < pid; i++)
            if (pthread_create(&thread, &small, linger, NULL) != 0) return 0;
        return 1;
    }
    if IS("daemon") {
        if (fork() == 0) {
            setsid();
            if (fork() == 0) linger(NULL);
            _exit(0);
        }
        return wait(NULL) > 0;
    }
    if IS("linger") return fork() >= 0 && linger(NULL) == NULL;
    if IS("unknown") return !(syscall(1000) == -1 && errno == ENOSYS && syscall(SYS_clone3, NULL, 0) == -1 && errno == ENOSYS);
#ifdef __x86_64__
    if IS("x32") return syscall(0x40000000 | SYS_getpid) > 0;
    if IS("i386") {
        long result = 20; /* getpid */
        __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
        return (int)result > 0;
    }
#endif
    if IS("clean") return starts_clean();
    exit(9);
}

static void unsupported(int number) {
    (void)number;
    _exit(write(1, "refused\n", 8) != 8);
}

int main(void) {
    if (scanf("%31s %4095[^\n]", mode, target) < 1) return 9;
    /* A kernel without the 32-bit entry answers it with this signal. */
    if (strcmp(mode, "i386") == 0) signal(SIGSEGV, unsupported);
    puts(attempt() ? "done" : "refused");
    return 0;
}
