//! A small class whose programs echo a number, with a cache of its own.

use std::process::Child;
use std::time::Duration;

use crate::harness::{Desk, Outcome};

pub const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";

/// A desk with a cache of its own, three tests and a class of two right programs.
pub struct Class(pub Desk);

impl Class {
    pub fn new() -> Self {
        let desk = Desk::new();
        for test in 1..=3 {
            desk.write(&format!("t/{test}.in"), test.to_string());
            desk.write(&format!("t/{test}.out"), test.to_string());
        }
        desk.write("class/a.c", ECHO)
            .write("class/b.c", format!("{ECHO}int b;"));
        Self(desk)
    }

    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = self.0.command(arguments);
        command.env("HIDESEEK_CACHE", self.0.root().join("cache"));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn grade(&self, flags: &str) -> Outcome {
        let sandbox = if flags.contains("--sandbox") {
            ""
        } else {
            "--sandbox auto"
        };
        let time = if flags.contains("--time") {
            ""
        } else {
            "--time 5s"
        };
        self.run(&format!(
            "grade t class --format json {sandbox} {time} {flags}"
        ))
    }

    /// The verdicts must be these both with what earlier gradings left and with `--fresh`.
    #[track_caller]
    pub fn gives(&self, flags: &str, verdicts: &str) {
        self.grade(flags).verdicts(verdicts);
        self.grade(&format!("{flags} --fresh"))
            .verdicts(verdicts)
            .never_says("reused");
    }

    /// Waits until the command has stored this many outcomes.
    pub fn wait_for_outcomes(&self, child: &mut Child, count: usize) {
        let store = self.0.root().join("cache/entries/outcomes/new");
        while store.read_dir().map_or(0, Iterator::count) <= count {
            assert!(child.try_wait().unwrap().is_none(), "it ended too early");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

pub fn problem() -> Class {
    let class = Class::new();
    let spec = "reference = 'class/a.c'\n[limits]\ntime = '5s'\n[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 5']";
    class
        .0
        .write("problem.toml", spec)
        .write("submissions/accepted/same.c", format!("{ECHO}int same;"));
    class.0.write(
        "submissions/wrong_answer/zero.c",
        ECHO.replace(", n)", ", 0)"),
    );
    class
}
