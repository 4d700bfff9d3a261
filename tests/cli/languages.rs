//! Each language and its runtime, and source files as people save them.

use crate::harness::{Desk, Outcome, have};
use crate::rows::{check, write_tests};

/// The program reads a word: for `memory` it allocates without end, for `crash` it fails, and otherwise
/// it recurses 100,000 calls deep and echoes the word.
fn behaves(tool: &str, file: &str, flags: &str, source: &str, broken: &str) {
    if !have(&[tool]) {
        return;
    }
    let desk = Desk::new();
    let rows = [
        ("숨바꼭질\n", "AC", ""),
        ("other\n", "WA", "got other"),
        ("crash\n", "RE", "boom"),
        ("memory\n", "MLE", ""),
    ];
    write_tests(&desk, rows.iter().map(|row| (row.0, "숨바꼭질\n")));
    let path = format!("13549. 숨바꼭질 3/-숨바꼭질 3.{file}");
    let grade = format!("grade tests '{path}' --time 20s --memory 256MB {flags}");
    desk.write(&path, source);
    check(&mut desk.command(&grade), &rows);

    let crlf = source.replace('\n', "\r\n");
    let wide: Vec<u8> = format!("\u{feff}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        format!("\u{feff}{crlf}").into_bytes(),
        encoding_rs::EUC_KR.encode(&crlf).0.into(),
        wide,
    ] {
        desk.write(&path, saved)
            .run(&format!("{grade} --test 0"))
            .exits(0);
    }
    desk.write(&path, broken)
        .run(&format!("{grade} --format json"))
        .exits(1)
        .verdicts("CE")
        .says("-숨바꼭질 3");
}

#[test]
fn c() {
    let source = "// 풀이\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nchar w[99]; char *volatile p;\n\
        int main() { scanf(\"%s\", w); if (*w == 'c') return fputs(\"boom\", stderr), 1;\n\
        for (int i = 0; *w == 'm' && i < 999; i++) memset(p = malloc(1 << 20), 1, 1 << 20); puts(w); }\n";
    behaves("gcc", "c", "", source, "int main( {");
}

#[test]
fn cpp() {
    let source = "// 풀이\n#include <bits/stdc++.h>\nusing namespace std;\nvector<vector<char>> v;\n\
        int main() { string w; cin >> w; if (w == \"crash\") throw runtime_error(\"boom\");\n\
        while (w == \"memory\" && v.size() < 999) v.emplace_back(1 << 20, 1); thread([&] { cout << w; }).join(); }\n";
    behaves("g++", "cpp", "", source, "int main( {");
}

#[test]
fn rust() {
    let source = "// 풀이\nfn main() { let w = std::io::read_to_string(std::io::stdin()).unwrap(); assert!(w != \"crash\\n\", \"boom\");\n\
        if w == \"memory\\n\" { std::hint::black_box(vec![1u8; 1 << 30]); } print!(\"{w}\"); }\n";
    behaves("rustc", "rs", "", source, "fn main( {");
}

#[test]
fn go() {
    let source = "// 풀이\npackage main\nimport (\"bytes\"; \"fmt\")\nvar v [][]byte\n\
        func main() { var w string; fmt.Scan(&w); if w == \"crash\" { panic(\"boom\") }\n\
        for w == \"memory\" && len(v) < 999 { v = append(v, bytes.Repeat([]byte{1}, 1<<20)) }\nfmt.Println(w) }\n";
    behaves("go", "go", "", source, "package main\nfunc main( {");
}

const PYTHON: &str = "# -*- coding: cp949 -*-\n# 풀이\nimport sys, random, decimal, queue\nsys.setrecursionlimit(200000)\n\
    def deep(n): return n and deep(n - 1)\nw = open(0).read().strip()\nassert w != 'crash', 'boom'\n\
    v = [b'x' * (2**20 + i) for i in range(999 * (w == 'memory'))]\ndeep(100000)\nprint(w)\n";

#[test]
fn cpython() {
    behaves("python3", "py", "", PYTHON, "print(");
}

#[test]
fn pypy() {
    behaves("pypy3", "py", "--lang pypy", PYTHON, "print(");
}

#[test]
fn java() {
    let source = "// 풀이\npackage week1.boj;\nimport java.util.*;\npublic class Solution {\n\
        static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }\n\
        public static void main(String[] a) { String w = new Scanner(System.in).next(); List<byte[]> v = new ArrayList<>();\n\
        if (w.equals(\"crash\")) throw new IllegalStateException(\"boom\");\n\
        while (w.equals(\"memory\") && v.size() < 999) v.add(new byte[1 << 20]); deep(100000); System.out.println(w); } }\n";
    behaves("javac", "java", "", source, "class Main { int }");
}

#[test]
fn javascript() {
    let source = "// 풀이\nconst fs = require('fs');\nconst w = fs.readFileSync('/dev/stdin', 'utf8').trim();\n\
        if (w === 'crash') throw new Error('boom');\nconst v = [];\nconst deep = (n) => n && deep(n - 1) + 1;\n\
        while (w === 'memory' && v.length < 999) v.push(new Array(1 << 17).fill(1.5));\ndeep(100000);\nfs.writeFileSync('/dev/stdout', w);\n";
    behaves("node", "js", "", source, "console.log(");
}

#[test]
fn a_slower_language_gets_its_allowance_unless_that_is_switched_off() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("four.py", "print(4)");
    let limits = |flags| {
        desk.run(&format!(
            "grade 1697 four.py --test sample-1 --time 5s --format json {flags}"
        ))
        .json()["results"][0]["limits"]
            .clone()
    };
    assert_eq!(
        limits(""),
        serde_json::json!({"time_ms": 17_000, "memory_kib": 1056 << 10})
    );
    assert_eq!(
        limits("--no-allowance"),
        serde_json::json!({"time_ms": 5000, "memory_kib": 512 << 10})
    );
}

#[test]
fn a_toolchain_is_found_behind_a_shim_or_a_venv() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    write_tests(&desk, [("", "from the venv")]);
    Outcome::of(
        desk.program("python3")
            .args(["-m", "venv", "--without-pip", "venv"]),
    )
    .exits(0);
    let packages = Outcome::of(
        desk.program(desk.path("venv/bin/python"))
            .args(["-c", "import site; print(site.getsitepackages()[0])"]),
    );
    desk.write(
        &format!("{}/local.py", packages.stdout.trim()),
        "WORDS = 'from the venv'",
    );
    // The shim starts a process and writes a file, neither of which a contestant may do.
    let shim = format!(
        "#!/bin/sh\ndate >> {0}/calls\nexec {0}/venv/bin/python \"$@\"\n",
        desk.path("").display()
    );
    desk.write_executable("shims/python3", shim).write(
        "solution",
        "#!/usr/bin/env python3\nimport local\nprint(local.WORDS)",
    );
    let search = format!("{}:/usr/bin:/bin", desk.path("shims").display());
    Outcome::of(
        desk.command("grade tests solution --time 10s")
            .env("PATH", search),
    )
    .exits(0);
    assert_eq!(desk.read("calls").lines().count(), 1);
}

#[test]
fn a_user_can_add_a_language_and_change_a_built_in_one() {
    let desk = Desk::new();
    write_tests(&desk, [("", "7")]);
    desk.write("a.seven", "int main() { __builtin_printf(\"%d\", SEVEN); }")
        .write("b.c", desk.read("a.seven"));
    let compile = r#"compile = ["{tool}", "-DSEVEN=7", "-x", "c", "-o", "main", "{main}"]"#;
    desk.write(
        "own.toml",
        format!("[seven]\nlike = 'c'\nextensions = ['seven']\n{compile}\n[c]\n{compile}"),
    );
    desk.run("grade tests a.seven --time 5s --languages own.toml")
        .exits(0);
    desk.run("grade tests b.c --time 5s --languages own.toml")
        .exits(0);
    desk.run("grade tests b.c --time 5s --format json")
        .verdicts("CE");
    desk.write("typo.toml", "[c]\ncompiler = []")
        .run("grade tests b.c --languages typo.toml")
        .exits(2)
        .says("compiler");
}

#[test]
fn doctor_proves_each_toolchain_and_names_the_missing() {
    let desk = Desk::new();
    desk.write(
        "own.toml",
        "[absent]\ntool = 'no-such-compiler'\ninstall = 'ask for it'\nrun = ['x']\nhello = 'x'",
    );
    let report = desk.run("doctor --languages own.toml --format json").json();
    let status = |name: &str| {
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == name)
            .unwrap()
            .clone()
    };
    assert_eq!(status("C11")["status"], "ok");
    assert_eq!(status("absent")["status"], "missing");
    assert!(
        status("absent")["message"]
            .as_str()
            .unwrap()
            .contains("ask for it")
    );
    assert!(
        status("timing")["message"]
            .as_str()
            .unwrap()
            .contains("varies by")
    );
}

#[test]
fn node_loses_no_output_when_it_exits_at_once() {
    if have(&["node"]) {
        let desk = Desk::new();
        write_tests(&desk, [("", "1234567\n".repeat(500_000).as_str())]);
        desk.write(
            "a.js",
            "console.log('1234567\\n'.repeat(500000)); process.exit();",
        )
        .run("grade tests a.js --time 20s")
        .exits(0);
    }
}

#[test]
fn the_program_in_a_folder_is_the_file_that_no_other_imports() {
    if have(&["python3"]) {
        let desk = Desk::new();
        write_tests(&desk, [("", "7")]);
        desk.write("work/solution.py", "from util import seven\nprint(seven)");
        desk.write(
            "work/util.py",
            "seven = 7\nif __name__ == '__main__':\n    print('self-test')",
        );
        desk.run("grade tests work --whole --time 10s").exits(0);
    }
}

#[test]
fn a_remark_on_the_encoding_does_not_cost_its_line() {
    let desk = Desk::new();
    write_tests(&desk, [("", "7")]);
    desk.write(
        "a.c",
        "#include <stdio.h> // encoding: UTF-8\nint main() { fputs(\"7\", stdout); }",
    )
    .run("grade tests a.c --time 5s")
    .exits(0);
}

/// Grades one program that should print 7.
fn prints_seven(tool: &str, file: &str, source: &str, flags: &str) {
    if have(&[tool]) {
        let desk = Desk::new();
        write_tests(&desk, [("", "7")]);
        desk.write(file, source)
            .run(&format!("grade tests {file} --time 20s {flags}"))
            .exits(0);
    }
}

#[test]
fn python_converts_integers_of_any_length() {
    let source = format!("print(len(str({})) - 4993)", "1".repeat(5000));
    prints_seven("python3", "a.py", &source, "");
    prints_seven("pypy3", "a.py", &source, "--lang pypy");
}

#[test]
fn a_js_file_may_be_an_es_module() {
    prints_seven("node", "a.js", "import os from 'os';\nconsole.log(7);", "");
    prints_seven("node", "a.js", "console.log(await 7);", "");
}

#[test]
fn the_java_heap_fits_both_the_limit_and_the_machine() {
    let source = "class Main { public static void main(String[] x) { int[] a = new int[180 << 18];\n\
        java.util.Arrays.fill(a, 7); System.out.println(a[9]); } }";
    prints_seven("javac", "Main.java", source, "--memory 256MB");
    prints_seven("javac", "Main.java", source, "--memory 64GB");
}

#[test]
fn a_run_script_finds_the_python_that_is_on_the_path() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = Desk::new();
    write_tests(&desk, [("", "7")]);
    Outcome::of(
        desk.program("python3")
            .args(["-m", "venv", "--without-pip", "venv"]),
    )
    .exits(0);
    desk.write(
        "check/check.py",
        "import sys\nsys.exit(43 if sys.prefix == sys.base_prefix else 42 + (sys.stdin.read() != '7\\n'))",
    )
    .write_executable("check/run", "#!/bin/sh\nexec python3 \"${0%/*}/check.py\"\n")
    .write("a.sh", "echo 7");
    let search = format!("{}:/usr/bin:/bin", desk.path("venv/bin").display());
    Outcome::of(
        desk.command("grade tests a.sh --time 10s --checker check --protocol kattis")
            .env("PATH", search),
    )
    .exits(0);
}

#[test]
fn changing_python_2_does_not_give_it_the_py_files() {
    if have(&["python3"]) {
        let desk = Desk::new();
        write_tests(&desk, [("", "7")]);
        desk.write("own.toml", "[python2]\ntool = 'no-such-python'")
            .write("a.py", "print(7)");
        desk.run("grade tests a.py --time 20s --languages own.toml")
            .exits(0);
        desk.write("a.py", "#!/usr/bin/env python2.7\nprint 7");
        desk.run("grade tests a.py --languages own.toml")
            .exits(2)
            .says("Python 2 needs `no-such-python`");
    }
}
