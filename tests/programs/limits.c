/* Uses time, memory or its streams in the way that its input names, then prints "ok". Every loop is bounded. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MB (1L << 20)

static volatile char array[300 * MB];
static long amount;

static void touch(volatile char *memory, long size) {
    for (long at = 0; at < size; at += 4096) memory[at] = 1;
}

/* Until the whole process has used `amount` milliseconds. */
static void *burn(void *unused) {
    struct timespec now;
    do {
        for (volatile int i = 0; i < 20000; i++) continue;
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    } while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < amount);
    return unused;
}

static long descend(long kilobytes) {
    volatile char frame[1024];
    frame[0] = 1;
    return kilobytes == 0 ? 0 : descend(kilobytes - 1) + frame[0];
}

static void fill(int fd, long size, char byte) {
    static char block[1 << 16];
    memset(block, byte, sizeof block);
    for (long written = 0; written < size; written += sizeof block)
        if (write(fd, block, sizeof block) < 0) exit(9);
}

static void *grow_and_stay(void *unused) {
    touch(malloc(amount * MB), amount * MB);
    sleep(20);
    return unused;
}

static void *nap(void *unused) {
    usleep(100000);
    return unused;
}

static void ignore(int number) { (void)number; }

int main(void) {
    char head[64] = {0}, mode[32];
    if (pread(0, head, sizeof head - 1, 0) < 0 || sscanf(head, "%31s %ld", mode, &amount) < 1) return 9;
#define IS(name) (strcmp(mode, name) == 0)
    pthread_t threads[4];
    if IS("handled-children-burn") {
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL);
        strcpy(mode, "children-burn");
    }
    if IS("idle-threads") {
        for (int i = 0; i < amount; i++)
            if (pthread_create(&threads[0], NULL, nap, NULL) != 0) return 9;
    }
    if (IS("unmapped") || IS("trimmed"))
        for (int i = 0; i < amount; i++) {
            char *piece = mmap(NULL, MB, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            if (piece == MAP_FAILED) return 9;
            touch(piece, MB);
            munmap(piece, IS("trimmed") ? MB / 16 * 15 : MB);
        }
    if (IS("closed-pipes") || IS("open-pipes")) {
        for (int i = 0, ends[2]; i < amount; i++) {
            if (pipe(ends) != 0 || close(ends[1]) != 0) return 9;
            if IS("closed-pipes") close(ends[0]);
        }
        sleep(IS("open-pipes") ? 20 : 1);
    }
    if IS("everywhere") {
        fill(2, amount * MB, 'e');
        fill(open("file", O_CREAT | O_WRONLY, 0600), amount * MB, 1);
        fputs("ok", stdout);
        fflush(stdout);
        fill(1, amount * MB, ' ');
        return 0;
    }
    if IS("burn") burn(NULL);
    if IS("threads") {
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, burn, NULL);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    }
    if (IS("children-burn") || IS("children-grow")) {
        for (int i = 0; i < 3; i++)
            if (fork() == 0) _exit((IS("children-burn") ? burn : grow_and_stay)(NULL) != NULL);
        while (wait(NULL) > 0) continue;
    }
    if IS("sleep") sleep(60);
    if IS("heap") touch(malloc(amount * MB), amount * MB);
    if IS("static") touch(array, amount * MB);
    if IS("stack") descend(amount * 1024);
    if IS("endless")
        for (int i = 0; i < 2000; i++) touch(malloc(MB), MB);
    if IS("orphan-thread") {
        pthread_create(&threads[0], NULL, grow_and_stay, NULL);
        pthread_exit(NULL);
    }
    if IS("reserve") touch(mmap(NULL, 4096 * MB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), MB);
    if IS("memfd") fill(memfd_create("parked", 0), amount * MB, 1);
    if IS("segment") {
        int id = shmget(IPC_PRIVATE, amount * MB, 0600);
        if (id < 0) return 9;
        shmctl(id, IPC_RMID, NULL);
    }
    if IS("shared")
        for (int i = 0; i < amount; i++) {
            char *piece = mmap(NULL, MB, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            if (piece == MAP_FAILED) return 9;
            touch(piece, MB);
            madvise(piece, MB, MADV_DONTNEED);
        }
    if IS("pipes")
        for (int i = 0, ends[2]; i < amount; i++) {
            if (pipe(ends) != 0 || fcntl(ends[1], F_SETPIPE_SZ, MB) < 0) return 9;
            fill(ends[1], MB, 1);
        }
    if IS("files")
        for (int i = 0; i < amount; i++) {
            char name[32];
            sprintf(name, "file%d", i);
            int fd = open(name, O_CREAT | O_WRONLY, 0600);
            fill(fd, MB, 1);
            close(fd);
        }
    if IS("assert") assert(amount == 1);
    if IS("divide") printf("%ld\n", (long)strlen(head) / amount);
    if IS("segfault") *(volatile char *)amount = 1;
    if IS("exit") {
        fputs("first words\nlast words\n", stderr);
        return (int)amount;
    }
    if IS("write-first") {
        char block[4096];
        fputs("ok", stdout);
        fflush(stdout);
        fill(1, MB, ' ');
        while (read(0, block, sizeof block) > 0) continue;
        return 0;
    }
    if IS("file-like") {
        struct stat about;
        char first = 0;
        if (fstat(0, &about) != 0 || !S_ISREG(about.st_mode) || lseek(0, 0, SEEK_END) != about.st_size) return 1;
        char *mapped = mmap(NULL, about.st_size, PROT_READ, MAP_SHARED, 0, 0);
        if (mapped == MAP_FAILED || mapped[0] != 'f') return 2;
        if (read(open("/dev/stdin", O_RDONLY), &first, 1) != 1 || first != 'f') return 3;
        int writable = open("/dev/stdin", O_RDWR);
        if (write(writable, "x", 1) == 1 || ftruncate(writable, 0) == 0 || pwrite(0, "x", 1, 0) == 1) return 4;
        if (write(1, "o", 1) != 1 || write(open("/dev/stdout", O_WRONLY | O_TRUNC), "k", 1) != 1) return 5;
        return 0;
    }
    if IS("flood") fill(1, amount * MB, 'x');
    if IS("stderr") fill(2, amount * MB, 'e');
    if IS("echo") {
        char block[4096];
        lseek(0, 5, SEEK_SET);
        for (long count; (count = read(0, block, sizeof block)) > 0;) fwrite(block, 1, count, stdout);
        return 0;
    }
    puts("ok");
    if IS("spike") {
        fflush(stdout);
        touch(malloc(amount * MB), amount * MB);
        _exit(0);
    }
    return 0;
}
