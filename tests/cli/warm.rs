//! A run that is a fork of a waiting Python behaves, and is confined and measured, like a fresh one.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};

use crate::descendants;
use crate::harness::{Desk, have, have_isolation, skip};

/// A test that expects `True` of this is passed only by a warm run, and not by the fresh one that follows a failure.
const IS_WARM: &str = "import os, sys\nwith open('/proc/self/cmdline') as _it: WARM = 'warm.py' in _it.read()\ndel _it\n";
const FRESH: &str = "[python]\nwarm = false\n";

fn can_be_warm(tools: &[&str]) -> bool {
    if !cfg!(target_arch = "x86_64") {
        skip("runs are warm only on x86-64");
        return false;
    }
    have_isolation() && have(tools)
}

/// Grades `main.py` on three equal tests.
fn grade(desk: &Desk, body: &str, expected: &str, flags: &str) -> Value {
    desk.write("main.py", format!("{IS_WARM}{body}\n"))
        .write("fresh.toml", FRESH);
    for test in 1..=3 {
        desk.write(&format!("tests/{test}.in"), "21\n")
            .write(&format!("tests/{test}.out"), expected);
    }
    let time = if flags.contains("--time") {
        ""
    } else {
        "--time 30s"
    };
    desk.run(&format!(
        "grade tests main.py -j 1 {time} --format json {flags}"
    ))
    .json()["results"][0]
        .take()
}

#[track_caller]
fn accepts(desk: &Desk, body: &str, expected: &str, flags: &str) {
    let result = grade(desk, body, expected, flags);
    assert_eq!(
        result["verdict"], "AC",
        "{body}\n{flags}\n{}",
        result["tests"][0]
    );
}

/// Each prints 42.
const IDIOMS: [&str; 14] = [
    "print(2 * int(open(0).read()))\nexit()\nprint('more')",
    "if __name__ == '__main__': os.write(1, b'%d' % (2 * int(os.read(0, os.fstat(0).st_size))))",
    "sys.stdin.seek(1); sys.stdin.seek(0); print(2 * int(input()), end='')\nraise SystemExit(None)",
    "import atexit, io\nsys.stdout = kept = io.StringIO()\n\
     atexit.register(lambda: sys.__stdout__.write(kept.getvalue()))\nprint(2 * int(open('/dev/stdin').read()))",
    "import threading, time\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 27)\n\
     def deep(k): return deep(k - 1) if k else 2 * int(input())\n\
     threading.Thread(target=lambda: (time.sleep(0.05), print(deep(20000)))).start()",
    "sys.setrecursionlimit(10**6)\ndef deep(k): return deep(k - 1) + 1 if k else 0\nprint(deep(9000) - 8958)",
    "import __main__, pickle\nclass Box: n = 42\nprint(pickle.loads(pickle.dumps(Box())).n * (__main__.Box is Box))",
    "print(42 * (sys.argv == [__file__] and sys.path[0] == os.path.dirname(__file__)))",
    "with open('heapq.py', 'w') as it: it.write('own = 42')\nsys.path[0] = '.'\nimport heapq\nprint(heapq.own)",
    "import traceback\ntry: 1 / 0\nexcept Exception: print(41 + traceback.format_exc().count('File'))",
    "import signal\nsignal.signal(signal.SIGUSR1, lambda *_: print(42))\nos.kill(os.getpid(), signal.SIGUSR1)",
    "import atexit\natexit.register(print, 42)\nsys.exit(0)",
    "import builtins\nprint(getattr(builtins, 'left', 42) - len(os.listdir('.')))\nbuiltins.left = 0\nopen('left', 'w').close()",
    "from multiprocessing import Pool\nwith Pool(2) as pool: print(sum(pool.map(abs, [-21, 21])))",
];

/// PyPy promises none of these.
const FINALISERS: [&str; 5] = [
    "out = open(1, 'w', closefd=False)\nout.write('42')",
    "def main(): pass\nsys.stdout = open(1, 'w', closefd=False)\nprint(42)",
    "class Last:\n    __slots__ = ()\n    def __del__(self, write=os.write): write(1, b'42')\nlast = Last()",
    "def steps(write=os.write):\n    try: yield\n    finally: write(1, b'42')\nkept = steps()\nnext(kept)",
    "import ctypes\nctypes.CDLL(None).printf(b'42')",
];

fn behaves_as_a_script(language: &str, idioms: &[&str]) {
    let desk = Desk::new();
    for idiom in idioms {
        let (body, flags) = (
            format!("print(WARM, flush=True)\n{idiom}"),
            format!("--lang {language} --processes 4"),
        );
        accepts(&desk, &body, "True\n42", &flags);
        accepts(
            &desk,
            &body,
            "False\n42",
            &format!("{flags} --languages fresh.toml --test 1"),
        );
    }
}

#[test]
fn cpython_behaves_as_a_script_does() {
    if can_be_warm(&["python3"]) {
        behaves_as_a_script("python", &[&IDIOMS[..], &FINALISERS].concat());
    }
}

#[test]
fn pypy_behaves_as_a_script_does() {
    if can_be_warm(&["pypy3"]) {
        behaves_as_a_script("pypy", &IDIOMS);
    }
}

#[test]
fn a_script_starts_with_what_a_fresh_one_has() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let body = "names = list(globals()), sorted(set(sys.modules) - set(sys.builtin_module_names))\nimport resource, signal\n\
        print(names, __doc__, __spec__, __package__, type(__loader__), sys.flags, sys.getrecursionlimit(), sys.path[1:], hash('a'))\n\
        print(sorted(os.listdir('/proc/self/fd')), os.getpgrp() == os.getpid(), sorted(os.environ), signal.pthread_sigmask(0, []))\n\
        print([resource.getrlimit(it) for it in range(16)], sys.stdin.seekable(), sys.stdout.seekable(), sys.stdout.line_buffering)";
    desk.write("main.py", format!("{IS_WARM}{body}\n"))
        .write("fresh.toml", FRESH);
    let fresh = desk
        .run("run main.py --time 30s --memory 512MB --languages fresh.toml")
        .exits(0)
        .stdout;
    accepts(&desk, &format!("{body}\nassert WARM"), &fresh, "");
}

#[test]
fn each_run_has_seeds_of_its_own() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let source = format!("{IS_WARM}import random\nassert WARM\nprint(random.getrandbits(64))");
    let spec = "reference = 'echo.sh'\n[[generators]]\nprogram = 'draw.py'\ncount = 4\n";
    desk.write("draw.py", source)
        .write("echo.sh", "read n; echo $n")
        .write("problem.toml", spec);
    desk.run("gen . -j 1").exits(0);
    let inputs = desk
        .path("testdata")
        .read_dir()
        .unwrap()
        .flatten()
        .map(|it| it.path());
    let inputs = inputs
        .filter(|it| it.extension().is_some_and(|it| it == "in"))
        .map(|it| std::fs::read(it).unwrap());
    assert_eq!(inputs.collect::<std::collections::HashSet<_>>().len(), 4);
}

#[test]
fn a_fork_reaches_neither_files_nor_its_parent_nor_the_network() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let body = format!(
        r#"import _socket, resource
answer, outside = {:?}, {:?}
cache = os.path.dirname(os.path.dirname(sys.path[0]))
with open('/proc/self/cmdline') as it: script = it.read().split('\0')[-2]
attempts = [
    lambda: open(answer), lambda: os.stat(answer), lambda: open(outside, 'w'), lambda: os.listdir(cache),
    lambda: open(script), lambda: open(__file__, 'a'), lambda: os.listdir('/proc'), lambda: _socket.socket(), os.fork,
    os.setsid, lambda: os.kill(os.getppid(), 0), lambda: open('/proc/%d/cmdline' % os.getppid()),
    lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1)),
]
# The waiting interpreter is among the processes that started shortly before. Signal 0 only asks.
for near in range(max(1, os.getpid() - 300), os.getpid()):
    attempts += [lambda it=near: os.kill(it, 0), lambda it=near: open('/proc/%d/maps' % it), lambda it=near: os.stat('/proc/%d/fd/0' % it)]
def succeeds(attempt):
    try: attempt()
    except (OSError, ValueError): return False
    return True
print(WARM, [at for at, it in enumerate(attempts) if succeeds(it)])"#,
        desk.path("tests/1.out"),
        desk.path("outside")
    );
    accepts(&desk, &body, "True []", "");
    for version in ["1", "3"] {
        let mut command = desk.command("grade tests main.py --time 30s");
        crate::harness::Outcome::of(command.env("HIDESEEK_LANDLOCK_ABI", version)).exits(0);
    }
}

#[test]
fn a_fork_is_held_to_its_limits_and_leaves_no_process() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    // Only the warm run misbehaves. If it were not stopped, it would end well, and be accepted.
    for (excess, flags) in [
        (
            "import time\nwhile time.process_time() < 3: pass",
            "--time 1s",
        ),
        ("import time\ntime.sleep(40)", "--time 1s"),
        ("kept = b'x' * (90 << 20)", "--memory 64MB"),
        ("print(' ' * (2 << 20))", "--output-limit 1MB"),
        (
            "for name in 'abc': open(name, 'w').write('x' * 900000)",
            "--output-limit 1MB",
        ),
    ] {
        let body = format!("if WARM: exec({excess:?})\nprint(WARM)");
        assert_eq!(
            grade(&desk, &body, "True", &format!("{flags} --test 1"))["verdict"],
            "WA",
            "{excess}"
        );
    }
    let orphan = "import time\nif os.fork() == 0:\n    time.sleep(20)\n    print('late', flush=True)\nprint(WARM)";
    accepts(&desk, orphan, "True", "--processes 2");
}

#[test]
fn a_rejection_is_a_fresh_processs() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    accepts(&desk, "print(42 + WARM)", "42", "");
    accepts(&desk, "print(42)\nsys.exit(WARM)", "42", "");
    let crashed = grade(&desk, "def f(): 1 / 0\nf()", "42", "");
    let stderr = crashed["tests"][0]["stderr"].as_str().unwrap();
    assert!(
        crashed["verdict"] == "RE" && stderr.contains("main.py") && !stderr.contains("warm"),
        "{crashed}"
    );
    // Once the two have differed, it gets no second chance at any test.
    desk.write("tests/4.in", "").write("tests/4.out", "43");
    assert_eq!(
        grade(&desk, "print(42 + WARM)", "42", "")["tests"][3]["verdict"],
        "WA"
    );
}

#[test]
fn memory_and_time_include_the_interpreters_start() {
    if !can_be_warm(&["python3", "pypy3"]) {
        return;
    }
    let desk = Desk::new();
    for language in ["python", "pypy"] {
        let measure = |expected, flags| {
            let body = "kept = b'x' * (20 << 20)\nprint(WARM)";
            let result = grade(&desk, body, expected, &format!("--lang {language} {flags}"));
            assert_eq!(result["verdict"], "AC");
            result["tests"][2]["memory_kib"].as_f64().unwrap()
        };
        let ratio = measure("True", "") / measure("False", "--languages fresh.toml");
        assert!((0.9..1.25).contains(&ratio), "{language}: {ratio}");
    }
    // The fork's own clock starts at 0, and no interpreter starts in 2 ms.
    let spin =
        "import time\nwhile time.process_time() < 0.05: pass\nprint(WARM, flush=True)\nos._exit(0)";
    assert!(
        grade(&desk, spin, "True", "")["tests"][2]["cpu_ms"]
            .as_f64()
            .unwrap()
            > 52.0
    );
}

#[test]
fn killing_the_waiting_interpreter_costs_no_verdict_and_none_outlives_the_grader() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let mut bulk = desk
        .command("bulk -j 1 --fresh")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut requests, mut results) = (
        bulk.stdin.take().unwrap(),
        BufReader::new(bulk.stdout.take().unwrap()).lines(),
    );
    let is_waiting = |pid: &_| {
        std::fs::read_to_string(format!("/proc/{pid}/cmdline"))
            .is_ok_and(|it| it.contains("warm.py"))
    };
    let mut waiting = Vec::new();
    for (id, signal) in [Signal::KILL, Signal::TERM, Signal::STOP, Signal::CONT]
        .into_iter()
        .enumerate()
    {
        waiting
            .iter()
            .for_each(|&pid| kill_process(pid, signal).unwrap());
        let tests = vec![json!({"input": "", "output": "42"}); 3];
        let request = json!({"id": id, "language": "python", "source": "print(42)", "time": "30s", "tests": tests});
        writeln!(requests, "{request}").unwrap();
        assert!(
            results
                .next()
                .unwrap()
                .unwrap()
                .contains(r#""verdict":"AC","message":"","score":100"#)
        );
        waiting = descendants::all(bulk.id())
            .into_iter()
            .filter(is_waiting)
            .collect();
        assert_eq!(waiting.len(), 1);
    }
    bulk.kill().unwrap();
    bulk.wait().unwrap();
    crate::rows::eventually("its end", || !is_waiting(&waiting[0]));
}

#[test]
fn the_server_forks_for_judge0s_clients_too() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let served = crate::served::Served::start(&desk, "");
    let source = format!(
        "{IS_WARM}print(WARM, sys.argv, sys.path[0] == os.getcwd(), open(__file__).read(6))"
    );
    let request =
        json!({"language_id": 71, "source_code": source, "command_line_arguments": "'a b'"});
    let result = served.post("/submissions?wait=true", &request).json();
    assert_eq!(result["stdout"], "True ['script.py', 'a b'] True import\n");
}

#[test]
fn both_sides_of_a_dialogue_are_warm() {
    if !can_be_warm(&["python3"]) {
        return;
    }
    let interactor = format!(
        "{IS_WARM}print(21, flush=True)\nsys.exit(42 if WARM and input() == '42 True' else 43)"
    );
    let request = json!({
        "language": "python", "source": format!("{IS_WARM}print(2 * int(input()), WARM)"), "time": "30s", "tests": [{"input": ""}],
        "interactor": {"language": "python", "source": interactor, "protocol": "kattis"},
    });
    Desk::new()
        .run_with_input("bulk --fresh", request.to_string())
        .exits(0);
}
