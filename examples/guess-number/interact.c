// Called as `interact INPUT ANSWER FEEDBACK_DIR/`, with the submission on stdin and stdout.
#include <stdio.h>

enum { ACCEPTED = 42, WRONG = 43, JUDGE_FAULT = 1, GUESSES = 30 };

static int reject(const char *folder, const char *reason) {
    char path[4096];
    snprintf(path, sizeof path, "%sjudgemessage.txt", folder);
    FILE *message = fopen(path, "w");
    return message && fputs(reason, message) >= 0 && fclose(message) == 0 ? WRONG : JUDGE_FAULT;
}

int main(int argc, char **argv) {
    long long n, secret, guess;
    FILE *input = argc >= 4 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%lld %lld", &n, &secret) != 2) return JUDGE_FAULT;
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    printf("%lld\n", n);
    for (int used = 0; used < GUESSES; used++) {
        if (scanf("%18lld", &guess) != 1 || guess < 1 || guess > n)
            return reject(argv[3], "expected a guess from 1 to n");
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        if (guess != secret) continue;
        char extra;
        return scanf(" %c", &extra) == 1 ? reject(argv[3], "output after the right guess") : ACCEPTED;
    }
    return reject(argv[3], "30 guesses did not find the secret");
}
