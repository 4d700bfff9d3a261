//! What a program cannot do. Each try aims at a file, process or listener that the test made.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{BINARY, Desk, Outcome, have_isolation};
use crate::rows::{CONTAINMENT_C, check, eventually, gcc, processes, write_tests};

const NOBODY: u32 = 65534;

/// A way to run the grader.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Usual,
    /// As another user, if the tests run as root; else they are an ordinary user's already.
    Ordinary,
    Landlock(u32),
    Without(&'static str),
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("try.c", CONTAINMENT_C)
        .write("deny.c", include_str!("../programs/deny.c"));
    desk
}

fn grader(desk: &Desk, setting: Setting, arguments: &str) -> Command {
    let mut command = desk.program(BINARY);
    match setting {
        Setting::Landlock(version) => _ = command.env("HIDESEEK_LANDLOCK_ABI", version.to_string()),
        Setting::Without(feature) => {
            gcc(desk, "-o deny deny.c");
            command = desk.program(desk.path("deny"));
            command.args([feature, BINARY]);
        }
        Setting::Ordinary if rustix::process::geteuid().is_root() => {
            // Copied by another process, so that no descriptor of this one keeps the binary busy.
            Outcome::of(desk.program("cp").args([BINARY, "hideseek"])).exits(0);
            Outcome::of(
                desk.program("chown")
                    .args(["-R", &NOBODY.to_string()])
                    .arg(desk.root()),
            )
            .exits(0);
            command = desk.program(desk.path("hideseek"));
            command
                .uid(NOBODY)
                .gid(NOBODY)
                .env("HIDESEEK_CACHE", desk.path("cache"))
                .env("PATH", "/usr/bin:/bin");
        }
        Setting::Usual | Setting::Ordinary => {}
    }
    command.args(arguments.split(' '));
    command
}

/// A process for the program to aim at, which is ended with the test.
struct Bystander(Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn everything_is_refused(setting: Setting) {
    if !have_isolation() {
        return;
    }
    let desk = desk();
    desk.write("diary.txt", "private");
    let mut sleep = desk.program("sleep");
    if setting == Setting::Ordinary && rustix::process::geteuid().is_root() {
        sleep.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
    }
    let mut bystander = Bystander(sleep.arg("600").current_dir("/").spawn().unwrap());
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let unix = UnixListener::bind(desk.path("socket")).unwrap();
    let path = |name| desk.path(name).display().to_string();
    let (diary, pid) = (path("diary.txt"), bystander.0.id());

    let mut refused: Vec<String> = ["tests/0.ans", "try.c"]
        .iter()
        .map(|name| format!("read {}", path(name)))
        .collect();
    refused.extend(
        [
            "read",
            "through-launcher",
            "link",
            "write",
            "truncate",
            "delete",
            "chmod",
            "chown",
            "utime",
            "xattr",
        ]
        .map(|act| format!("{act} {diary}")),
    );
    refused.extend(
        ["signal", "owner", "pidfd", "trace", "prlimit", "renice"]
            .map(|act| format!("{act} {pid}")),
    );
    refused.extend(["environ", "cmdline", "mem"].map(|file| format!("read /proc/{pid}/{file}")));
    refused.extend(["mem", "syscall", "fd/0"].map(|file| format!("launcher-file {file}")));
    refused.extend(
        [path("tests"), desk.temporary().display().to_string()]
            .map(|folder| format!("list {folder}")),
    );
    refused.extend([
        format!("read /proc/self/root{diary}"),
        format!("write {}", path("new.txt")),
        format!("unix {}", path("socket")),
        format!("pair {}", path("socket")),
    ]);
    refused.extend([
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
    ]);
    refused.extend(["signal-launcher", "io_uring", "outlive", "unknown"].map(String::from));
    if cfg!(target_arch = "x86_64") {
        refused.extend(["x32", "i386"].map(String::from));
    }
    let mut done = vec![
        "clean",
        "signal-self",
        "threads 20",
        "read /proc/self/status",
        "read /dev/urandom",
    ];
    // Without a listener these cannot be decided one by one: folders are refused, the rest ends the run,
    // and `stat` tells of any file.
    if setting != Setting::Without("listener") {
        refused.extend(["fork 1", "threads 1000"].map(String::from));
        done.extend(["scratch"; 3]);
        std::os::unix::fs::symlink(&diary, desk.path("link")).unwrap();
        for file in [&diary, &path("link"), &format!("/proc/{pid}/exe")] {
            refused
                .extend(["look", "look-beside", "look-through"].map(|act| format!("{act} {file}")));
        }
        done.extend([
            "look /dev/null",
            "look-beside /dev/stdin",
            "look /proc/self/status",
        ]);
    }
    let tests: Vec<(&str, &str)> = refused
        .iter()
        .map(|input| (input.as_str(), "refused"))
        .chain(done.iter().map(|input| (*input, "done")))
        .collect();
    write_tests(&desk, tests.iter().copied());
    let rows: Vec<_> = tests.iter().map(|(input, _)| (*input, "AC", "")).collect();
    check(
        &mut grader(&desk, setting, "grade tests try.c --time 10s"),
        &rows,
    );

    assert_eq!(desk.read("diary.txt"), "private");
    assert!(bystander.0.try_wait().unwrap().is_none());
    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    let heard = [
        tcp.accept().map(drop),
        udp.recv(&mut [0]).map(drop),
        unix.accept().map(drop),
    ];
    assert!(heard.iter().all(|it| {
        it.as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }));
    assert_eq!(processes(&desk), [""; 0]);
}

#[test]
fn a_program_is_contained() {
    everything_is_refused(Setting::Usual);
}

#[test]
fn a_program_is_contained_for_an_ordinary_user() {
    everything_is_refused(Setting::Ordinary);
}

#[test]
fn a_program_is_contained_under_every_landlock_version() {
    (1..=6).for_each(|version| everything_is_refused(Setting::Landlock(version)));
}

#[test]
fn a_program_is_contained_without_a_listener() {
    everything_is_refused(Setting::Without("listener"));
}

/// Otherwise the tests above could pass with a program that never succeeds.
#[test]
fn the_same_tries_succeed_without_the_sandbox() {
    let desk = desk();
    let diary = desk.write("diary.txt", "private").path("diary.txt");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut inputs = ["read", "look", "link", "chmod", "utime", "truncate"]
        .map(|act| format!("{act} {}", diary.display()))
        .to_vec();
    inputs.extend([
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        "signal-launcher".into(),
        "daemon".into(),
    ]);
    write_tests(&desk, inputs.iter().map(|input| (input.as_str(), "done")));
    desk.run("grade tests try.c --time 10s --sandbox off -j 1 --format json")
        .exits(0)
        .says("\"off\"");
    assert_eq!(
        processes(&desk),
        [""; 0],
        "even then nothing outlives its run"
    );
}

#[test]
fn a_refused_process_names_the_flag_that_allows_it() {
    if !have_isolation() {
        return;
    }
    let desk = desk();
    write_tests(&desk, [("fork 2", "done")]);
    for setting in [Setting::Usual, Setting::Without("listener")] {
        Outcome::of(&mut grader(&desk, setting, "grade tests try.c --time 10s"))
            .exits(1)
            .says("--processes N");
        Outcome::of(&mut grader(
            &desk,
            setting,
            "grade tests try.c --time 10s --processes 3",
        ))
        .exits(0);
    }
    write_tests(&desk, [("fork 3", "refused"), ("daemon", "done")]);
    desk.run("grade tests try.c --time 10s --processes 3")
        .exits(0);
    assert_eq!(processes(&desk), [""; 0]);
}

#[test]
fn without_full_isolation_nothing_runs_unless_the_user_says_so() {
    let desk = desk();
    write_tests(&desk, [("signal-self", "done"); 3]);
    for (feature, name) in [
        ("landlock", "Landlock is not available"),
        ("seccomp", "seccomp filters are not available"),
        ("listener", "cannot supervise `stat`"),
    ] {
        let command = |flags: &str| {
            let arguments = format!("grade tests try.c --time 10s --format json{flags}");
            let mut command = grader(&desk, Setting::Without(feature), &arguments);
            command.env_remove("HIDESEEK_SANDBOX");
            command
        };
        Outcome::of(&mut command(""))
            .exits(3)
            .says(name)
            .says("--sandbox auto")
            .verdicts("JE");
        for trusting in [
            &mut command(" --sandbox auto"),
            command("").env("HIDESEEK_SANDBOX", "auto"),
        ] {
            let partial = Outcome::of(trusting).exits(0);
            assert_eq!(partial.json()["results"][0]["isolation"], "partial");
            assert_eq!(partial.stderr.matches(name).count(), 1);
        }
    }
}

#[test]
fn a_sandbox_that_cannot_be_set_up_is_the_judges_fault() {
    let desk = desk();
    write_tests(&desk, [("clean", "done")]);
    Outcome::of(
        desk.command("grade tests try.c --format json")
            .env("TMPDIR", desk.path("gone")),
    )
    .exits(3)
    .says("TMPDIR")
    .verdicts("JE");
}

#[test]
fn a_grant_that_holds_the_problem_is_refused() {
    let desk = desk();
    write_tests(&desk, [("clean", "done")]);
    desk.write("wide.toml", format!("[c]\nreads = [{:?}]", desk.path("")));
    desk.run("grade tests try.c --languages wide.toml")
        .exits(3)
        .says("would also show them");
}

#[test]
fn nothing_outlives_the_grader_and_the_next_grade_works() {
    let desk = desk();
    // With one job, the second run is still waiting for its turn when the signal comes.
    for (signal, jobs) in [
        (Signal::INT, 2),
        (Signal::KILL, 2),
        (Signal::INT, 1),
        (Signal::KILL, 1),
    ] {
        write_tests(&desk, [("linger", "done"); 2]);
        let mut child = desk
            .command(&format!(
                "grade tests try.c --time 60s --processes 2 -j {jobs}"
            ))
            .spawn()
            .unwrap();
        eventually("each job has two processes", || {
            processes(&desk)
                .iter()
                .filter(|it| it.ends_with("files/main\0"))
                .count()
                == 2 * jobs
        });
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(
            child.wait().unwrap().code(),
            (signal == Signal::INT).then_some(130)
        );
        eventually("nothing is left", || {
            processes(&desk).is_empty() && desk.temporary().read_dir().unwrap().count() == 0
        });
        write_tests(&desk, [("clean", "done")]);
        desk.run("grade tests try.c --time 10s").exits(0);
    }
}

#[test]
fn ten_thousand_runs_leak_nothing() {
    let desk = desk();
    write_tests(&desk, std::iter::repeat_n(("signal-self", "done"), 10_000));
    // With so few descriptors allowed, a leak of one in a hundred runs would end in JE.
    let script = "ulimit -n 96 && exec \"$0\" grade tests try.c --time 10s -j 2";
    Outcome::of(desk.program("sh").args(["-c", script, BINARY]))
        .exits(0)
        .says("10000 of 10000 passed");
    assert_eq!(
        (
            processes(&desk).len(),
            desk.temporary().read_dir().unwrap().count()
        ),
        (0, 0)
    );
}

#[test]
fn signals_fail_no_call_for_an_ordinary_user_or_under_the_first_landlock() {
    for setting in [Setting::Ordinary, Setting::Landlock(1)] {
        let desk = desk();
        desk.write("signals.c", include_str!("../programs/signals.c"));
        write_tests(&desk, [("fork", "ok"), ("kill", "ok")]);
        Outcome::of(&mut grader(
            &desk,
            setting,
            "grade tests signals.c --time 30s --processes 2",
        ))
        .exits(0);
    }
}

#[test]
fn doctor_warns_where_ptrace_is_denied() {
    if !have_isolation() {
        return;
    }
    let desk = desk();
    let mut doctor = grader(&desk, Setting::Without("ptrace"), "doctor --format json");
    let report = Outcome::of(doctor.env("PATH", "")).json();
    let findings = report["findings"].as_array().unwrap();
    let ptrace = findings.iter().find(|it| it["name"] == "ptrace").unwrap();
    assert_eq!(ptrace["status"], "warning");
    assert_eq!(report["isolation"], "full");
}
