//! What happens to a command midway: a signal, or a change to its files.

use std::os::unix::process::CommandExt;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::echo_class::{Class, ECHO, problem};
use crate::harness::Outcome;

const NEVER_ENDS: &str = "int pause(void); int main(void) { pause(); }";

#[test]
fn a_test_that_changes_during_a_grade_changes_nothing_or_is_a_judge_error() {
    let class = Class::new();
    let padded = |digit: u32| format!("{digit:<5000}");
    class.0.write("t/3.in", padded(3));
    class.0.write(
        "class/b.c",
        ECHO.replace("int n;", "int n, usleep(int); usleep(200000);"),
    );
    let mut child = class
        .command("grade t class -j 1 --time 5s --sandbox auto --format json")
        .spawn()
        .unwrap();
    class.wait_for_outcomes(&mut child, 3);
    class.0.write("t/3.in", padded(4));
    let report = Outcome::from(child.wait_with_output().unwrap()).json();
    assert!(
        ["AC", "JE"].contains(&report["results"][1]["verdict"].as_str().unwrap()),
        "{report}"
    );
}

#[test]
fn a_hang_up_leaves_the_report_of_what_had_finished() {
    let class = Class::new();
    class.0.write("class/b.c", NEVER_ENDS);
    let mut command = class.command("grade t class -j 1 --time 60s --sandbox auto --report g.csv");
    // The tests themselves may run under `nohup`, which hideseek would inherit and obey.
    // SAFETY: `signal` is async-signal-safe, and the closure touches nothing else.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child = command.spawn().unwrap();
    class.wait_for_outcomes(&mut child, 3);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(
        class.0.read("g.csv").contains("a.c,t,c,AC,100")
            && class.0.read("g.csv").contains("incomplete")
    );
}

/// Interrupts the command once it has stored more than this many outcomes.
fn interrupted(class: &Class, arguments: &str, outcomes: usize) -> Outcome {
    let mut child = class.command(arguments).spawn().unwrap();
    class.wait_for_outcomes(&mut child, outcomes);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    Outcome::from(child.wait_with_output().unwrap()).exits(130)
}

#[test]
fn an_interrupted_grade_keeps_every_complete_file_and_says_where_its_own_went() {
    let class = Class::new();
    let desk = &class.0;
    desk.write("roster.csv", "name\na\nb\n");
    let grade = "grade t class -j 1 --time 60s --sandbox auto --roster roster.csv --feedback pages \
                 --report g.json --report g.csv --report g.html";
    class.run(grade).exits(0);
    let files = ["g.json", "g.csv", "g.html", "pages/b.c.html"];
    let complete = files.map(|file| desk.read(file));

    let right = desk.read("class/b.c");
    desk.write("class/a.c", format!("{ECHO}int a;"))
        .write("class/b.c", NEVER_ENDS);
    let again = format!("{grade} --since g.json");
    interrupted(&class, &again, 8)
        .says("g.json is kept as it was; the incomplete report is in g.json.incomplete");
    assert_eq!(files.map(|file| desk.read(file)), complete);
    assert!(desk.read("g.csv.incomplete").contains("not final"));

    class
        .run("merge g.json.incomplete --report g.json")
        .exits(130);
    assert_eq!(desk.read("g.json"), complete[0]);
    desk.write("class/b.c", right);
    class.run(&again).exits(0).says("no grade changed");
}

#[test]
fn an_interrupted_verify_keeps_the_earlier_report() {
    let class = problem();
    class
        .0
        .write("submissions/wrong_answer/zero.c", NEVER_ENDS)
        .write("old.xml", "old");
    interrupted(
        &class,
        "verify . --shard 1/1 -j 1 --time 60s --report old.xml",
        1,
    );
    assert_eq!(class.0.read("old.xml"), "old");
    assert!(class.0.read("old.xml.incomplete").contains("incomplete"));
}

#[test]
fn a_toolchain_that_hangs_can_be_interrupted() {
    let class = Class::new();
    let started = class.0.path("started");
    class.0.write_executable(
        "bin/node",
        format!("#!/bin/sh\n: > '{}'\nexec sleep 60", started.display()),
    );
    let search = format!(
        "{}:{}",
        class.0.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    class.0.write("a.js", "");
    let mut child = class
        .command("grade t a.js")
        .env("PATH", search)
        .spawn()
        .unwrap();
    while !started.exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended too early");
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
