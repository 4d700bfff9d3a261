//! Judge0's API, as its clients use it.

mod builds;
mod limits;
mod routes;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::harness::{Desk, have, have_isolation};
use crate::served::Served;
use crate::zips::zipped;

const EXECUTABLE: u32 = 44;
const BASH: u32 = 46;
const C: u32 = 50;
const CPP: u32 = 54;
const PYTHON: u32 = 71;
const PROJECT: u32 = 89;

/// The server ends before its folder goes.
struct Judge0 {
    server: Served,
    desk: Desk,
}

impl Judge0 {
    /// The test is skipped without these programs.
    fn start(programs: &[&str]) -> Option<Self> {
        Self::with(programs, |desk| Served::start(desk, "--database queue.db"))
    }

    fn with(programs: &[&str], start: impl FnOnce(&Desk) -> Served) -> Option<Self> {
        (have(programs) && have_isolation()).then(|| {
            let desk = Desk::new();
            Self {
                server: start(&desk),
                desk,
            }
        })
    }

    /// Waits for all the fields of a source's submission, which has the fields of `more` too.
    #[track_caller]
    fn run(&self, language: u32, source: &str, mut more: Value) -> Shown {
        more["language_id"] = json!(language);
        more["source_code"] = json!(source);
        Shown(
            self.server
                .post("/submissions?wait=true&fields=*", &more)
                .is(201)
                .json(),
        )
    }
}

struct Shown(Value);

impl Shown {
    #[track_caller]
    fn has(self, field: &str, value: impl Into<Value>) -> Self {
        assert_eq!(self.0[field], value.into(), "{field} in {:#}", self.0);
        self
    }

    #[track_caller]
    fn is(self, status: u32) -> Self {
        self.has("status_id", status)
    }

    #[track_caller]
    fn prints(self, stdout: &str) -> Self {
        self.is(3).has("stdout", stdout)
    }

    #[track_caller]
    fn text(&self, field: &str) -> &str {
        self.0[field]
            .as_str()
            .unwrap_or_else(|| panic!("no {field} in {:#}", self.0))
    }

    #[track_caller]
    fn says(self, field: &str, text: &str) -> Self {
        assert!(
            self.text(field).contains(text),
            "no {text:?} in {field} of {:#}",
            self.0
        );
        self
    }
}

fn base64(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(bytes)
}

fn zip(files: &[(&str, &str)]) -> String {
    let files = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes())));
    base64(zipped(&files))
}

/// The source adds two numbers, under the default limits.
#[track_caller]
fn adds(programs: &[&str], ids: &[u32], source: &str) -> Option<Judge0> {
    let judge = Judge0::start(programs)?;
    for &id in ids {
        judge
            .run(id, source, json!({"stdin": "1 2", "expected_output": "3"}))
            .is(3);
    }
    Some(judge)
}

#[test]
fn cpp_runs_under_every_id_with_the_standard_of_that_id() {
    let source = "#include <iostream>\n#include <thread>\n\
        int main() { std::thread([] { int a, b; std::cin >> a >> b; std::cout << a + b; }).join(); }";
    let Some(judge) = adds(&["g++"], &[52, 53, 54, 105], source) else {
        return;
    };
    let standard = "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }";
    judge.run(CPP, standard, json!({})).prints("201402");
    judge.run(105, standard, json!({})).prints("201703");
    judge
        .run(
            CPP,
            standard,
            json!({"compiler_options": "-O3 --std=c++17 -Werror"}),
        )
        .prints("201703");
}

#[test]
fn python_runs_in_its_folder_and_a_syntax_error_is_a_runtime_error() {
    let source = "import threading\nthreading.Thread(target=lambda: print(sum(map(int, input().split())))).start()";
    let Some(judge) = adds(&["python3"], &[71, 113], source) else {
        return;
    };
    (judge.run(PYTHON, "print(", json!({})).is(11))
        .says("stderr", "SyntaxError")
        .has("compile_output", Value::Null);
    let files = zip(&[
        ("helper.py", "N = 7"),
        ("data/a.txt", "a"),
        ("out/", ""),
        ("script.py", "print(0)"),
    ]);
    let source = "import helper, sys\nopen('data/a.txt', 'a').write('b'); open('out/new', 'w')\n\
        print(helper.N, open('data/a.txt').read(), open('script.py').read()[:6], sys.argv)";
    let more = json!({"additional_files": files, "command_line_arguments": "'a b' {main} data/*;"});
    // The second run finds nothing of the first.
    for _ in 0..2 {
        judge
            .run(PYTHON, source, more.clone())
            .prints("7 ab import ['script.py', 'a b', '{main}', 'data/a.txt']\n");
    }
}

#[test]
fn java_fits_the_default_memory_however_much_garbage_it_makes() {
    let source = "public class Main { public static void main(String[] x) {
        int[][] kept = new int[200][];
        for (int i = 0; i < 20000; i++) kept[i % 200] = new int[25000];
        java.util.Scanner in = new java.util.Scanner(System.in);
        new Thread(() -> System.out.println(in.nextInt() + in.nextInt())).start(); } }";
    let Some(judge) = adds(&["java"], &[62], source) else {
        return;
    };
    let source =
        "public class Main { public static void main(String[] x) { System.out.print(Other.N); } }";
    let files = zip(&[("Other.java", "class Other { static int N = 7; }")]);
    judge
        .run(
            91,
            source,
            json!({"additional_files": files, "compiler_options": "-g"}),
        )
        .prints("7");
}

#[test]
fn go_runs_and_takes_options() {
    let source = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }";
    let Some(judge) = adds(&["go"], &[60], source) else {
        return;
    };
    let source = "package main\nimport \"fmt\"\nvar v string\nfunc main() { fmt.Print(v) }";
    judge
        .run(
            107,
            source,
            json!({"compiler_options": "-ldflags '-X main.v=7'"}),
        )
        .prints("7");
    let module = zip(&[
        ("go.mod", "module m"),
        ("m.go", source),
        ("compile", "go build -ldflags '-X main.v=8'"),
        ("run", "./m"),
    ]);
    judge
        .run(PROJECT, "", json!({"additional_files": module}))
        .prints("8");
}

#[test]
fn rust_runs_and_takes_an_edition() {
    let source =
        "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
        println!(\"{}\", s.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>()); }";
    let Some(judge) = adds(&["rustc"], &[73], source) else {
        return;
    };
    let source = "async fn _f() {}\nfn main() { print!(\"7\") }";
    judge
        .run(108, source, json!({"compiler_options": "--edition 2021"}))
        .prints("7");
}

#[test]
fn node_runs_and_prints_all_before_it_exits() {
    let source = "require('fs').readFile(0, 'utf8', (_, s) => console.log(+s[0] + +s[2]))";
    let Some(judge) = adds(&["node"], &[63, 102], source) else {
        return;
    };
    let long = judge.run(
        93,
        "process.stdout.write('x'.repeat(900000)); process.exit(0)",
        json!({}),
    );
    assert_eq!(long.is(3).text("stdout").len(), 900_000);
    let endless = "const f = () => f() + 1; f()";
    judge
        .run(63, endless, json!({}))
        .is(11)
        .says("stderr", "RangeError");
}

#[test]
fn a_program_may_start_commands() {
    let Some(judge) = Judge0::start(&["gcc", "python3"]) else {
        return;
    };
    let source = "#include <stdlib.h>\nint main(void) { return system(\"echo a | tr a b\"); }";
    judge.run(C, source, json!({})).prints("b\n");
    let source = "import os; os.system('python3 -c \"print(1)\"')";
    judge.run(PYTHON, source, json!({})).prints("1\n");
}

#[test]
fn scripts_and_plain_text_run() {
    let Some(judge) = adds(
        &["bash", "perl", "python3"],
        &[BASH],
        "tr ' ' + | python3 -c 'print(eval(input()))'",
    ) else {
        return;
    };
    judge
        .run(85, "use strict; print 1 + 2", json!({}))
        .prints("3");
    judge.run(85, "die", json!({})).is(11);
    judge.run(43, "$1 {main}", json!({})).prints("$1 {main}");
}
