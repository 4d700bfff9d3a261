//! Statuses, and the limits that lead to them.

use serde_json::{Value, json};

use super::{C, Judge0, Shown};

const PROGRAM: &str = r#"
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
static void *rest(void *unused) { sleep(60); return unused; }
static int deep(int n) { volatile char kb[1000]; kb[0] = 0; return n ? deep(n - 1) + kb[0] : 0; }
static void fill(FILE *file, int n) { while (n--) fputc('x', file); fflush(file); }
int main(int count, char **words) {
    int n = count > 2 ? atoi(words[2]) : 0;
#define ON(word) if (!strcmp(words[1], word))
    ON("exit") return n;
    ON("raise") raise(n);
    ON("spin") while (clock() < n * 1000L) {}
    ON("sleep") sleep(n);
    ON("memory") memset(malloc(n << 20), 1, n << 20);
    ON("deep") deep(n);
    ON("stdout") fill(stdout, n);
    ON("stderr") fill(stderr, n);
    ON("files") fill(fopen("a", "w"), n), fill(fopen("b", "w"), n);
    ON("both") write(1, "a", 1), write(2, "b", 1), write(1, "c", 1);
    ON("socket") return socket(AF_INET, SOCK_STREAM, 0) < 0;
    ON("tasks") {
        int tasks = 1;
        for (pthread_t thread; tasks < 200; tasks++) {
            int child = tasks % 2 ? fork() : pthread_create(&thread, 0, rest, 0) ? -1 : 1;
            if (child == 0) rest(0), _exit(0);
            if (child < 0) break;
        }
        printf("%d", tasks);
    }
}"#;

impl Judge0 {
    #[track_caller]
    fn does(&self, arguments: &str, mut more: Value) -> Shown {
        more["command_line_arguments"] = json!(arguments);
        self.run(C, PROGRAM, more)
    }
}

#[test]
fn each_ending_has_its_status() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    (judge.does("exit 0", json!({})).is(3))
        .has("stdout", Value::Null)
        .has("message", Value::Null)
        .has("exit_code", 0);
    (judge.does("exit 3", json!({})).is(11))
        .has("exit_code", 3)
        .has("exit_signal", Value::Null)
        .has("message", "Exited with error status 3");
    for (signal, status) in [(11, 7), (25, 8), (8, 9), (6, 10), (4, 12), (9, 12)] {
        (judge.does(&format!("raise {signal}"), json!({})).is(status))
            .has("exit_signal", signal)
            .has("exit_code", 128 + signal);
    }
    judge
        .does("socket", json!({}))
        .is(11)
        .says("message", "open a socket");
    judge
        .does("stdout 2", json!({"expected_output": "xx \n\n"}))
        .is(3);
    judge
        .does("stdout 2", json!({"expected_output": " xx"}))
        .is(4);
    judge
        .does("stdout 0", json!({"expected_output": ""}))
        .is(4)
        .says("message", "prints nothing");
}

#[test]
fn time_is_limited_and_extra_time_only_measures() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let limits = json!({"cpu_time_limit": "0.1", "cpu_extra_time": 0});
    judge.does("spin 3000", limits).is(5).has("exit_signal", 9);
    let limits = json!({"cpu_time_limit": 0.1, "cpu_extra_time": 5});
    judge.does("spin 200", limits).is(5).has("exit_code", 0);
    judge.does("spin 50", json!({"cpu_time_limit": 0})).is(3);
    judge
        .does("sleep 100", json!({"wall_time_limit": 1}))
        .is(5)
        .says("message", "wall clock");
}

#[test]
fn memory_stack_and_tasks_are_limited() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    judge.does("memory 100", json!({})).is(3);
    let over = judge
        .does("memory 100", json!({"memory_limit": 50000}))
        .is(12)
        .says("message", "Memory");
    assert!(over.0["memory"].as_u64().unwrap() > 50000);
    judge.does("deep 50000", json!({})).is(3);
    judge.does("deep 80000", json!({})).is(7);
    judge.does("deep 80000", json!({"stack_limit": 0})).is(3);
    judge.does("deep 2000", json!({"stack_limit": 1})).is(7);
    judge.does("tasks", json!({})).prints("60");
    judge
        .does("tasks", json!({"max_processes_and_or_threads": 1}))
        .prints("1");
}

#[test]
fn each_stream_and_each_file_has_the_size_limit() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let limit = || json!({"max_file_size": 100});
    for stream in ["stdout", "stderr"] {
        for (size, status) in [(102_400, 3), (102_401, 8), (5_000_000, 8)] {
            let shown = judge.does(&format!("{stream} {size}"), limit()).is(status);
            assert!(shown.text(stream) == "x".repeat(102_400), "{stream} {size}");
        }
    }
    judge.does("files 102400", limit()).is(3);
    judge.does("files 102401", limit()).is(8);
    judge
        .does("both", json!({}))
        .prints("ac")
        .has("stderr", "b");
    (judge.does("both", json!({"redirect_stderr_to_stdout": true})))
        .prints("abc")
        .has("stderr", Value::Null);
}

#[test]
fn every_one_of_several_runs_must_pass() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    judge
        .does("stdout 1", json!({"number_of_runs": 3}))
        .prints("x");
    // It passes half of its runs, so hardly ever 20 in a row.
    let coin =
        "#include <stdio.h>\nint main(void) { return fgetc(fopen(\"/dev/urandom\", \"r\")) & 1; }";
    let passed =
        (0..30).filter(|_| judge.run(C, coin, json!({"number_of_runs": 20})).0["status_id"] != 11);
    assert!(passed.count() < 3);
}
