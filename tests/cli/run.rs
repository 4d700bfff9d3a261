//! `run`, and `--watch`.

use std::fs::{self, File};

use crate::harness::{Desk, Running};

fn multiplier(factor: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{ int n; scanf("%d", &n); fputs("thinking\n", stderr); printf("%d\n", {factor} * n); return n < 0; }}"#
    )
}

#[test]
fn run_shows_output_then_stderr_then_time_and_memory() {
    let desk = Desk::new();
    desk.write("a.c", multiplier("2"));
    let outcome = desk.run_with_input("run a.c", "21\n").exits(0);
    assert_eq!(outcome.stdout, "42\n");
    let (_, usage) = outcome.stderr.split_once("thinking\n").unwrap();
    assert!(usage.contains("s · ") && usage.ends_with("B\n"), "{usage}");
    desk.run_with_input("run a.c", "-1\n")
        .exits(1)
        .says("-2\n")
        .says("RE  exited with code 1");
    desk.write("b.c", "int main(void) { for (;;); }")
        .run("run b.c --time 50ms")
        .exits(1)
        .says("TLE");
    desk.write("c.c", "int main(")
        .run("run c.c")
        .exits(1)
        .says("CE");
    desk.run("run missing.c").exits(2).says("missing.c");
}

#[test]
fn a_watched_run_keeps_its_input_and_sees_renames_and_headers() {
    let desk = Desk::new();
    desk.write("a.c", multiplier("2"))
        .write("factor.h", "#define FACTOR 3\n")
        .write("typed", "1000\n");
    let mut command = desk.command("run a.c --watch");
    command.stdin(File::open(desk.path("typed")).unwrap());
    let watching = Running::start(command);
    assert!(watching.until("watching").contains("2000\n"));
    desk.write(
        "a.c.new",
        format!("#include \"factor.h\"\n{}", multiplier("FACTOR")),
    );
    fs::rename(desk.path("a.c.new"), desk.path("a.c")).unwrap();
    assert!(watching.until("watching").contains("3000\n"));
    desk.write("factor.h", "#define FACTOR 40\n");
    watching.until("40000\n");
    assert_eq!(watching.interrupt(), Some(130));
}

#[test]
fn grade_and_verify_watch_the_problem() {
    for command in ["grade p a.c", "verify p"] {
        let desk = Desk::new();
        let spec = |answer| {
            format!("reference = '../a.c'\n[[samples]]\ninput = '1'\noutput = '{answer}'\n")
        };
        desk.write("a.c", multiplier("2"))
            .write("p/problem.toml", spec("2"));
        let watching =
            Running::start(desk.command(&format!("{command} --watch --report p/report.json")));
        assert!(!watching.until("watching").contains("disagrees"));
        desk.write("p/problem.toml", spec("33"));
        watching.until("disagrees");
        assert_eq!(watching.interrupt(), Some(130));
    }
}
