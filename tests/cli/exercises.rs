//! A test's arguments, files and exit code; the checkers for exercises; an assignment's settings.

use crate::harness::{Desk, have};

const CAT: &str = "import sys\nif len(sys.argv) < 2:\n    print('usage')\n    sys.exit(1)\n\
                   print(open(sys.argv[1]).read(), end='')\n";

#[test]
fn arguments_files_and_exit_codes_reach_the_reference_and_stored_tests() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let spec = "reference = 'r.py'\n[limits]\ntime = '5s'\n\
                [[cases]]\nargs = 'notes/a.txt'\nfiles = ['notes']\n[[cases]]\nexit = 1\noutput = 'usage'\n";
    desk.write("p/problem.toml", spec)
        .write("p/r.py", CAT)
        .write("p/notes/a.txt", "hello\n");
    desk.write("zero.py", CAT.replace("exit(1)", "exit(0)"))
        .write("crash.py", CAT.replace("exit(1)", "oops"));
    desk.run("gen p").exits(0);
    assert_eq!(desk.read("p/testdata/case-1.ans"), "hello\n");
    desk.run("grade p p/r.py zero.py crash.py --format json")
        .verdicts("AC WA RE")
        .never_says("not using");
    desk.run("export p --to tests --out o")
        .exits(0)
        .says("the exit code 1");
    desk.run("grade o p/r.py --test 1 --time 5s").exits(0);
    desk.write("p/notes/a.txt", "changed\n");
    desk.run("gen p --check").exits(1);
    for path in ["../zero.py", "/etc/passwd", "."] {
        desk.write(
            "p/problem.toml",
            spec.replace("['notes']", &format!("['{path}']")),
        );
        desk.run("grade p zero.py")
            .exits(2)
            .says("inside the problem's folder");
    }
}

#[test]
fn loose_tests_and_run_take_arguments() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("t/1.args", "'input 2.txt'\n")
        .write("t/1.files/input 2.txt", "hi\n")
        .write("t/1.out", "hi\n");
    desk.write("a.py", CAT)
        .write("b.py", "import sys\nprint(sys.argv[1:])\n");
    desk.run("grade t a.py --time 5s").exits(0).says("1 of 1");
    desk.run("stress t a.py")
        .exits(2)
        .says("varies only the input");
    desk.run("run b.py -- -x 'a b'")
        .exits(0)
        .says("['-x', 'a b']");
    desk.write("t/1.args", "'open\n")
        .run("grade t a.py")
        .exits(2)
        .says("open quote");
}

#[test]
fn an_answer_that_its_checker_cannot_use_is_the_judges_fault() {
    let desk = Desk::new();
    desk.write("t/1.in", "").write(
        "a.c",
        r#"int puts(const char *); int main(void) { puts("Sum: 3."); }"#,
    );
    for (checker, answer, verdict) in [
        ("contains", "3", "AC"),
        ("contains", "Su", "WA"),
        ("regex", r"(?i)^sum: \d\.$", "AC"),
        ("regex", "^3", "WA"),
        ("regex", "(3", "JE"),
        ("json", "3", "WA"),
        ("json", "{3", "JE"),
    ] {
        desk.write("t/1.out", format!("{answer}\n"));
        desk.run(&format!(
            "grade t a.c --time 5s --checker {checker} --format json"
        ))
        .verdicts(verdict);
    }
    desk.write("t/1.out", "3\n")
        .run("grade t a.c --time 5s")
        .exits(1)
        .says("--checker contains");
}

#[test]
fn the_default_time_limit_alone_gets_allowances() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("t/1.in", "")
        .write("t/1.out", "1\n")
        .write("a.py", "print(1)\n");
    for (flags, time) in [("", 2750), ("--time 1s", 1000), ("--no-allowance", 250)] {
        let report = desk
            .run(&format!("grade t a.py --format json {flags}"))
            .json();
        assert_eq!(report["results"][0]["limits"]["time_ms"], time);
    }
}

#[test]
fn an_icpc_package_runs_python_under_pypy() {
    if have(&["pypy3"]) {
        let desk = Desk::new();
        desk.write("p/data/secret/1.in", "")
            .write("p/data/secret/1.ans", "pypy\n");
        desk.write("a.py", "import sys\nprint(sys.implementation.name)\n");
        desk.run("grade p a.py --time 10s").exits(0);
        desk.run("grade p a.py --time 10s --use py=python").exits(1);
    }
}

#[test]
fn an_assignment_sets_up_each_of_its_problems() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let spec = "[[problems]]\npath = 'add'\nfunction = 'add'\ntime = '7s'\nmemory = '200MB'\nsamples = ['1']\n\
                [[problems]]\npath = 'greet'\nchecker = 'contains'\ndrivers = ['driver.py']\n";
    desk.write("hw/assignment.toml", spec).write(
        "hw/driver.py",
        "import solution\nprint('Say:', solution.greet())\n",
    );
    for name in ["1", "2"] {
        desk.write(&format!("hw/add/{name}.in"), "1\n2\n")
            .write(&format!("hw/add/{name}.out"), "3\n");
    }
    desk.write("hw/greet/1.in", "")
        .write("hw/greet/1.out", "hi\n");
    desk.write("class/ann/add.py", "def add(a, b): return a + b\n")
        .write("class/ann/greet.py", "def greet(): return 'hi'\n");
    let report = desk
        .run("grade hw class --format json")
        .verdicts("AC AC")
        .json();
    let add = &report["results"][0];
    assert_eq!(add["limits"]["time_ms"], 7000);
    assert_eq!(add["tests"][0]["sample"], true);
    assert!(add["tests"][1]["sample"].is_null());
    desk.write("hw/assignment.toml", spec.replace("['1']", "['9']"));
    desk.run("grade hw class").exits(2).says("matches `9`");
}
