//! What the machine does to a run is never its verdict, and a program cannot imitate the machine.

use std::collections::HashSet;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use crate::descendants::{self, named};
use crate::harness::{BINARY, Desk, Outcome, have, have_isolation, skip};
use crate::rows::{check, eventually, write_tests};

const VICTIM_C: &str = include_str!("../programs/victim.c");
const GRADE: &str = "grade tests victim.c --time 5s --processes 2";

fn desk(inputs: &[&str]) -> Desk {
    let desk = Desk::new();
    write_tests(&desk, inputs.iter().map(|input| (*input, "ok\n")));
    desk.write("victim.c", VICTIM_C);
    desk
}

/// The command's outcome, after `disturb` was called on the first `count` processes of this name.
fn disturbed(mut command: Command, name: &str, count: usize, disturb: impl Fn(Pid)) -> Outcome {
    let child = command.spawn().unwrap();
    let mut seen = HashSet::new();
    for _ in 0..count {
        eventually("the process starts", || {
            let mut found = named(child.id(), name).into_iter();
            found.find(|pid| seen.insert(*pid)).map(&disturb).is_some()
        });
    }
    child.wait_with_output().unwrap().into()
}

/// The process may have ended just now.
fn send(signal: Signal) -> impl Fn(Pid) {
    move |pid| _ = kill_process(pid, signal)
}

fn grade(desk: &Desk) -> Command {
    desk.command(&format!("{GRADE} --format json"))
}

#[test]
fn a_run_that_is_signalled_from_outside_is_made_again() {
    if !have_isolation() {
        return;
    }
    for (input, signal) in [
        ("wait", Signal::KILL),
        ("wait", Signal::USR1),
        ("wait", Signal::ABORT),
        ("handle", Signal::TERM),
        ("handle", Signal::SEGV),
        ("child", Signal::KILL),
    ] {
        disturbed(grade(&desk(&[input])), "victim", 1, send(signal)).verdicts("AC");
    }
    let kill_launcher = |pid| send(Signal::KILL)(descendants::parent(pid));
    disturbed(grade(&desk(&["wait"])), "victim", 1, kill_launcher).verdicts("AC");
}

#[test]
fn a_run_that_is_signalled_twice_is_a_judge_error() {
    if have_isolation() {
        disturbed(grade(&desk(&["handle"])), "victim", 2, send(Signal::TERM))
            .verdicts("JE")
            .says("SIGTERM from outside")
            .exits(3);
    }
}

#[test]
fn without_a_sandbox_an_ending_is_the_programs_once_it_repeats() {
    let grade = |desk: &Desk| desk.command(&format!("{GRADE} --sandbox off --format json"));
    disturbed(grade(&desk(&["wait"])), "victim", 1, send(Signal::KILL)).verdicts("AC");
    Outcome::of(&mut grade(&desk(&["raise 9"]))).verdicts("RE");
}

#[test]
fn time_spent_suspended_is_not_the_programs() {
    if !have_isolation() {
        return;
    }
    let pause = |pids: &[Pid]| {
        pids.iter().copied().for_each(send(Signal::STOP));
        std::thread::sleep(std::time::Duration::from_secs(4));
        pids.iter().copied().for_each(send(Signal::CONT));
    };
    // The first runs out of real time, and the others see on the clock that they are late.
    for (input, time, with_launcher) in [
        ("wait", "1s", false),
        ("clock 4", "9s", false),
        ("clock 4", "1s", true),
    ] {
        let desk = desk(&[input]);
        let command = desk.command(&format!("grade tests victim.c --time {time} --format json"));
        let suspend = |pid| match with_launcher {
            true => pause(&[descendants::parent(pid), pid]),
            false => pause(&[pid]),
        };
        disturbed(command, "victim", 1, suspend).verdicts("AC");
    }
}

#[test]
fn a_program_cannot_earn_a_blank_score() {
    let rows = [
        ("raise 9", "RE", "SIGKILL"),
        ("kill-group 15", "RE", "SIGTERM"),
        ("timer 9", "RE", "SIGKILL"),
        ("own-limit", "RE", "SIGKILL"),
        ("exit-signal 15", "RE", "SIGTERM"),
        ("forge 15", "RE", "SIGTERM"),
        ("exit 137", "RE", "137"),
        ("complain", "RE", "code 1"),
    ];
    check(&mut desk(&rows.map(|row| row.0)).command(GRADE), &rows);
    let stops = [("raise 19", "TLE", "wall clock")];
    let grade = "grade tests victim.c --time 100ms";
    check(&mut desk(&[stops[0].0]).command(grade), &stops);
}

#[test]
fn a_killed_compiler_or_validator_has_refused_nothing() {
    if !have_isolation() {
        return;
    }
    let desk = desk(&["fine"]);
    // This compiler reports its child's death as an error of its own, in words that nobody knows.
    desk.write(
        "own.toml",
        "[shell]\ncompile = ['{tool}', '-c', 'sleep 1 2>/dev/null || { echo no; exit 1; } 2>/dev/null']",
    );
    desk.write("a.sh", "echo ok");
    let mut command = desk.command("grade tests a.sh --time 5s --languages own.toml --format json");
    command.env("HIDESEEK_CACHE", desk.path("cache"));
    disturbed(command, "sleep", 1, send(Signal::KILL)).verdicts("AC");

    let spec = "reference = 'a.sh'\n[input]\nvalidator = { program = 'victim.c' }\n[[cases]]\ninput = 'wait'";
    desk.write("problem.toml", spec).write("in", "wait");
    disturbed(
        desk.command("validate . in"),
        "victim",
        1,
        send(Signal::KILL),
    )
    .exits(0);
}

#[test]
fn a_limit_below_the_problems_is_named_and_spoils_only_the_runs_that_meet_it() {
    for (limit, input) in [
        ("-t 1", "spin 2"),
        ("-v 400000", "allocate 450"),
        ("-d 400000", "allocate 450"),
        ("-f 4000", "write 8"),
        ("-f 4000", "write-quietly 8"),
        ("-s 16384", "recurse 64"),
    ] {
        let rows = [
            (input, "JE", &*format!("ulimit {}", &limit[..2])),
            ("fine", "AC", ""),
        ];
        let desk = desk(&rows.map(|row| row.0));
        crate::rows::gcc(&desk, "-static -o victim victim.c");
        let script =
            format!("ulimit {limit}; exec \"$0\" grade tests victim -j 1 --time 9s \"$@\"");
        check(desk.program("bash").args(["-c", &script, BINARY]), &rows);
    }
}

#[test]
fn a_full_disk_spoils_only_the_runs_that_need_it() {
    let mount = "mount -t tmpfs -o \"$OPTIONS\" small \"$TMPDIR\"";
    let within = |desk: &Desk, options: &str, script: &str| {
        let mut command = desk.program("unshare");
        command.args(["-rm", "sh", "-c", &format!("{mount} && {script}"), BINARY]);
        command.env("OPTIONS", options);
        command
    };
    let desk = desk(&["write 8", "fine", "exit 1"]);
    if !have(&["unshare"]) || Outcome::of(&mut within(&desk, "size=1m", "true")).code != Some(0) {
        return skip("no private mount can be made");
    }
    crate::rows::gcc(&desk, "-static -o victim victim.c");
    let rows = [("", "JE", "too full"), ("", "AC", ""), ("", "RE", "")];
    let grade = |file| format!("exec \"$0\" grade tests {file} -j 1 --time 9s \"$@\"");
    for options in ["size=4m", "size=100m,nr_inodes=2"] {
        check(&mut within(&desk, options, &grade("victim")), &rows);
    }
    desk.write(
        "large.c",
        "int d[2000000] = {1}; int main(int c) { return d[c]; }",
    );
    desk.write("wrong.c", "#error No space left");
    let build = |file, options| {
        let mut command = within(&desk, options, &grade(file));
        Outcome::of(
            command
                .env("HIDESEEK_CACHE", desk.path("cache"))
                .args(["--format", "json"]),
        )
    };
    build("large.c", "size=12m").verdicts("JE").says("too full");
    build("wrong.c", "size=1g").verdicts("CE");
}

#[test]
fn scratch_files_count_at_any_depth_and_tmpfile_works() {
    if have_isolation() {
        let rows = [("write-deep 9", "OLE", "of files"), ("tmpfile", "AC", "")];
        let desk = desk(&rows.map(|row| row.0));
        check(
            &mut desk.command(&format!("{GRADE} --output-limit 4MB")),
            &rows,
        );
    }
}

#[test]
fn addresses_are_the_same_in_every_run() {
    let desk = desk(&[]);
    if !have(&["setarch"])
        || Outcome::of(desk.program("setarch").args(["-R", "true"])).code != Some(0)
    {
        return skip("address randomisation cannot be turned off");
    }
    let printed = [(); 2].map(|()| {
        desk.run_with_input("run victim.c", "address")
            .exits(0)
            .stdout
    });
    assert_eq!(printed[0], printed[1]);
}

fn started(desk: &Desk, flags: &str) -> Child {
    let child = desk.command(&format!("{GRADE} {flags}")).spawn().unwrap();
    eventually("the program starts", || {
        !named(child.id(), "victim").is_empty()
    });
    child
}

#[test]
fn two_signals_in_quick_succession_still_give_the_report() {
    let desk = desk(&["wait"; 20]);
    let mut child = started(&desk, "--report r.json");
    for signal in [Signal::TERM, Signal::TERM, Signal::INT] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(desk.read("r.json").contains("\"incomplete\":true"));
}

#[test]
fn what_a_kill_leaves_is_gone_after_the_next_start() {
    let desk = desk(&["wait"; 20]);
    let mut child = started(&desk, "-j 1");
    send(Signal::STOP)(Pid::from_child(&child));
    descendants::all(child.id())
        .into_iter()
        .for_each(send(Signal::KILL));
    child.kill().and(child.wait()).unwrap();
    let left = || desk.temporary().read_dir().unwrap().count();
    assert_eq!(left(), 1);
    desk.run("list").exits(0);
    assert_eq!(left(), 0);
}
