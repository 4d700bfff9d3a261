//! Batches serve contest code, only screen, and give way to ordinary runs.

use crate::harness::{Desk, Outcome, have};

const RUNS: usize = 60;

/// A problem whose answer is twice its number. Programs note each of their runs in the file `log`.
struct Doubling(Desk);

impl Doubling {
    fn new() -> Self {
        let desk = Desk::new();
        desk.write("problem.toml", spec("right.py"))
            .write("right.py", "print(2 * int(input()))\n");
        Self(desk)
    }

    fn python(&self, name: &str, body: &str) -> &Self {
        let log = self.0.path("log");
        let start = format!(
            "import os, sys\nbatched = os.path.exists('.batch-input')\n\
             with open({log:?}, 'a') as log: log.write('b' if batched else 'o')\n"
        );
        self.0.write(name, start + body).write("log", "");
        self
    }

    fn java(&self, members: &str) -> &Self {
        let log = self.0.path("log");
        let source = format!(
            "import java.io.*; import java.util.*;
             public class Main {{
                 static {{
                     try (Writer log = new FileWriter({log:?}, true)) {{
                         log.write(new File(\".batch-input\").exists() ? 'b' : 'o');
                     }} catch (IOException cause) {{ throw new Error(cause); }}
                 }}
                 {members}
             }}"
        );
        self.0.write("Main.java", source).write("log", "");
        self
    }

    /// The sandbox is off, so that programs can write the log.
    fn stress(&self, arguments: &str) -> Outcome {
        self.0.run(&format!(
            "stress . {arguments} --runs {RUNS} --seed 1 --sandbox off --format json"
        ))
    }

    fn ordinary_runs(&self) -> usize {
        self.0.read("log").matches('o').count()
    }

    fn batched_runs(&self) -> usize {
        self.0.read("log").matches('b').count()
    }
}

fn spec(reference: &str) -> String {
    format!(
        "reference = '{reference}'\n[limits]\nallowances = 'none'\ntime = '2s'\n\
         [tests]\ncandidates = 64\nrandom = 1\n[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 10^6']\n"
    )
}

const PYTHON_IDIOMS: [&str; 5] = [
    "print(2 * int(open(0).read()))\nexit()\nprint('more')",
    "if __name__ == '__main__': os.write(1, b'%d' % (2 * int(os.read(0, os.fstat(0).st_size))))",
    "out = open(1, 'w')\nout.write(str(2 * int(sys.stdin.buffer.readline())))",
    "import atexit, io\nsys.stdout = kept = io.StringIO()\n\
     atexit.register(lambda: sys.__stdout__.write(kept.getvalue()))\nprint(2 * int(open('/dev/stdin').read()))",
    "import threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 26)\n\
     def deep(k): return deep(k - 1) if k else 2 * int(input())\n\
     threading.Thread(target=lambda: print(deep(3000))).start()",
];

fn serves_python_idioms(tool: &str) {
    if !have(&["python3", tool]) {
        return;
    }
    let problem = Doubling::new();
    for idiom in PYTHON_IDIOMS {
        problem.python("main.py", idiom);
        problem.stress(&format!("main.py --lang {tool}")).exits(0);
        assert!(problem.ordinary_runs() < RUNS / 2, "{idiom}");
    }
}

#[test]
fn cpython_idioms_run_in_batches() {
    serves_python_idioms("python3");
}

#[test]
fn pypy_idioms_run_in_batches() {
    serves_python_idioms("pypy3");
}

#[test]
fn java_starts_afresh_for_each_input_and_may_exit() {
    if !have(&["python3", "java"]) {
        return;
    }
    let problem = Doubling::new();
    problem.java(
        "static Scanner in = new Scanner(System.in);
         static PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
         static long total = 5_000_000_000L;
         public static void main(String[] arguments) {
             new Thread(null, () -> {
                 total += 2 * in.nextInt();
                 out.println(total - 5_000_000_000L);
                 out.flush();
                 try { System.exit(0); } finally { System.out.println(\"more\"); }
             }, \"deep\", 1 << 26).start();
         }",
    );
    problem.stress("Main.java").exits(0);
    assert!(problem.ordinary_runs() < RUNS / 2);
}

#[test]
fn every_kind_of_failure_is_found_at_any_number_of_workers() {
    if !have(&["python3"]) {
        return;
    }
    let problem = Doubling::new();
    for (fault, verdict) in [
        ("n += 1", "WA"),
        ("print(2 * n); sys.exit(3)", "RE"),
        ("while True: print('x' * 9999)", "OLE"),
        ("while True: pass", "TLE"),
    ] {
        let body = format!("n = int(input())\nif n > 1000:\n    {fault}\nprint(2 * n)");
        problem.python("main.py", &body);
        let found = |workers: u32| {
            let flags =
                format!("main.py -j {workers} --shrink-for 1ms --time 400ms --output-limit 1MB");
            let report = problem.stress(&flags).exits(1).json();
            assert_eq!(report["counterexample"]["verdict"], verdict);
            report["runs"].clone()
        };
        let runs = found(3);
        // To make sure of a timeout takes seconds, so that is done only once.
        if verdict != "TLE" {
            assert_eq!(found(1), runs);
        }
    }
}

#[test]
fn a_program_that_differs_in_a_batch_gets_ordinary_runs() {
    if !have(&["python3"]) {
        return;
    }
    let problem = Doubling::new();
    let wrong_in_a_batch = "print(2 * int(input()) + batched)";
    problem.python("main.py", wrong_in_a_batch);
    problem.stress("main.py").exits(0);
    assert!(problem.ordinary_runs() >= RUNS);

    problem.python("main.py", "print(2 * int(input()) + (not batched))");
    problem.stress("main.py --shrink-for 1ms").exits(1);

    problem.python("against.py", wrong_in_a_batch);
    problem.stress("right.py --against against.py").exits(0);
}

#[test]
fn a_failure_that_ordinary_runs_do_not_confirm_ends_the_batches() {
    if !have(&["python3"]) {
        return;
    }
    let problem = Doubling::new();
    // It goes wrong only once it has got through the comparison at the start.
    let body = "is_compared = 'o' in open(log.name).read()\n\
                print(2 * int(input()) + (batched and is_compared))";
    for arguments in ["main.py", "right.py --against main.py"] {
        problem.python("main.py", body);
        problem.stress(arguments).exits(0);
        assert!(problem.ordinary_runs() > RUNS / 2, "{arguments}");
    }
}

#[test]
fn named_files_get_no_batch() {
    if !have(&["python3"]) {
        return;
    }
    let problem = Doubling::new();
    let body = "print(2 * int(open('a.in').read()), file=open('a.out', 'w'))";
    problem.python("main.py", body);
    let arguments = "stress . main.py --io a.in:a.out --runs 16 --sandbox off";
    problem.0.run(arguments).exits(0);
    assert_eq!(problem.batched_runs(), 0);
}

#[test]
fn grade_uses_no_batch_and_batches_change_no_test() {
    if !have(&["python3"]) {
        return;
    }
    let tests = |flags: &str| {
        let problem = Doubling::new();
        problem.python("right.py", "print(2 * int(input()))");
        problem
            .0
            .write("plain.toml", "[python]\nbatch.driver = 'none'\n");
        problem
            .0
            .run(&format!("gen . --sandbox off {flags}"))
            .exits(0);
        let batched = problem.batched_runs();
        problem.python("main.py", "print(2 * int(input()))");
        let grade = format!("grade . main.py --sandbox off --format json {flags}");
        let report = problem.0.run(&grade).exits(0).json();
        assert_eq!(problem.batched_runs(), 0);
        (
            batched,
            report["results"][0]["suite_hash"]
                .as_str()
                .unwrap()
                .to_owned(),
        )
    };
    let (with, without) = (tests(""), tests("--languages plain.toml"));
    assert!(with.0 > 0 && without.0 == 0);
    assert_eq!(with.1, without.1);
}
