//! Batches serve contest code, only screen, and give way to ordinary runs.

use crate::harness::{Desk, Outcome, have};

const RUNS: usize = 32;

/// A problem whose answer is twice its number. Programs note each of their runs in the file `log`.
struct Doubling(Desk);

impl Doubling {
    fn new() -> Self {
        let desk = Desk::new();
        desk.write("problem.toml", spec("right.py"))
            .write("right.py", "print(2 * int(input()))\n");
        Self(desk)
    }

    /// `body` sees the input as `n`, and whether it is in a batch.
    fn solution(&self, name: &str, body: &str) -> &Self {
        let main = format!(
            "public static void main(String[] arguments) throws Exception {{
                 long n = new Scanner(System.in).nextLong();
                 boolean batched = new File(\".batch-input\").exists();
                 {body}
             }}"
        );
        self.java(name, &main)
    }

    fn java(&self, name: &str, members: &str) -> &Self {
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
        self.0.write(name, source).write("log", "");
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
        "reference = '{reference}'\n[limits]\nallowances = 'none'\ntime = '8s'\n\
         [tests]\nmost = 12\ncandidates = 32\nrandom = 1\n[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 10^6']\n"
    )
}

#[test]
fn java_starts_afresh_for_each_input_and_may_exit() {
    if !have(&["python3", "java"]) {
        return;
    }
    let problem = Doubling::new();
    problem.java(
        "Main.java",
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
fn a_crash_in_a_batch_is_found_at_any_number_of_workers() {
    if !have(&["python3", "java"]) {
        return;
    }
    let problem = Doubling::new();
    problem.solution(
        "Main.java",
        "System.out.println(2 * n); if (n > 1000) System.exit(3);",
    );
    let found = |workers: u32| {
        let report = problem
            .stress(&format!("Main.java -j {workers} --shrink-for 1ms"))
            .exits(1)
            .json();
        assert_eq!(report["counterexample"]["verdict"], "RE");
        report["runs"].clone()
    };
    assert_eq!(found(1), found(3));
}

#[test]
fn a_program_that_differs_in_a_batch_gets_ordinary_runs() {
    if !have(&["python3", "java"]) {
        return;
    }
    let problem = Doubling::new();
    problem.solution(
        "Main.java",
        "System.out.println(2 * n + (batched ? 1 : 0));",
    );
    problem.stress("Main.java").exits(0);
    assert!(problem.ordinary_runs() >= RUNS);
    problem.stress("right.py --against Main.java").exits(0);

    problem.solution(
        "Main.java",
        "System.out.println(2 * n + (batched ? 0 : 1));",
    );
    problem.stress("Main.java --shrink-for 1ms").exits(1);
}

#[test]
fn a_failure_that_ordinary_runs_do_not_confirm_ends_the_batches() {
    if !have(&["python3", "java"]) {
        return;
    }
    let problem = Doubling::new();
    // It goes wrong only once it has got through the comparison at the start.
    let body = format!(
        "boolean isCompared = new Scanner(new File({:?})).next().contains(\"o\");
         System.out.println(2 * n + (batched && isCompared ? 1 : 0));",
        problem.0.path("log")
    );
    problem.solution("Main.java", &body);
    problem.stress("Main.java").exits(0);
    assert!(problem.ordinary_runs() > RUNS / 2);
}

#[test]
fn named_files_get_no_batch() {
    if !have(&["python3", "java"]) {
        return;
    }
    let problem = Doubling::new();
    let main = r#"public static void main(String[] arguments) throws Exception {
        try (PrintWriter out = new PrintWriter("a.out")) { out.println(2 * new Scanner(new File("a.in")).nextLong()); }
    }"#;
    problem.java("Main.java", main);
    problem
        .0
        .run("stress . Main.java --io a.in:a.out --runs 16 --sandbox off")
        .exits(0);
    assert_eq!(problem.batched_runs(), 0);
}

#[test]
fn grade_uses_no_batch_and_batches_change_no_test() {
    if !have(&["python3", "java"]) {
        return;
    }
    let tests = |flags: &str| {
        let problem = Doubling::new();
        let right = "System.out.println(2 * n);";
        problem
            .solution("Main.java", right)
            .0
            .write("problem.toml", spec("Main.java"));
        problem
            .0
            .write("plain.toml", "[java]\nbatch.driver = 'none'\n");
        problem
            .0
            .run(&format!("gen . --sandbox off {flags}"))
            .exits(0);
        let batched = problem.batched_runs();
        problem.solution("Main.java", right);
        let report = problem
            .0
            .run(&format!(
                "grade . Main.java --sandbox off --format json {flags}"
            ))
            .exits(0)
            .json();
        assert_eq!(problem.batched_runs(), 0);
        (batched, report["results"][0]["suite_hash"].to_string())
    };
    let (with, without) = (tests(""), tests("--languages plain.toml"));
    assert!(with.0 > 0 && without.0 == 0);
    assert_eq!(with.1, without.1);
}
