//! A file brings the neighbours that it imports, and an unused one spoils nothing.

use crate::executables::{accepted_however_handed_in, desk, grade};
use crate::harness::have;

#[test]
fn a_named_file_brings_what_it_imports() {
    if !have(&["python3", "node", "javac", "rustc"]) {
        return;
    }
    let desk = desk();
    desk.write("a.py", "import bisect, main\nfrom lib import (x,\n y)\nprint(main.A + y.B)")
        .write("bisect.py", "raise SystemExit(1)")
        .write("main.py", "A = 3\nif __name__ == '__main__':\n    print(A)")
        .write("lib/x.py", "B = 4")
        .write("lib/y.py", "from .x import B")
        .write("b.js", "console.log(require('./lib/seven'))")
        .write("lib/seven.js", "module.exports = 7")
        .write("C.java", "class C { public static void main(String[] a) { int N = Seven.N; System.out.println(N); } }")
        .write("Seven.java", "class Seven { static int N = 7; }")
        .write("d.rs", "mod seven;\nfn main() { println!(\"{}\", seven::N); }")
        .write("seven/mod.rs", "pub const N: i32 = 7;");
    grade(&desk, "sum a.py b.js C.java d.rs").verdicts("AC AC AC AC");
}

#[test]
fn an_import_brings_neither_a_classmates_work_nor_a_test() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    desk.write("class/ann.py", "print(sum(map(int, input().split())))")
        .write("class/bob.py", "import ann")
        .write("class/cid/main.py", "import lib")
        .write("class/cid/lib.py", "print(7)")
        .write("class/dan.py", "import cid.lib");
    grade(&desk, "sum class").verdicts("AC RE AC RE");
    grade(&desk, "sum class/bob.py")
        .verdicts("-")
        .says("--whole");
    desk.write("e.py", "import answer\nprint(open(answer.__file__).read())");
    std::os::unix::fs::symlink("sum/1.out", desk.path("answer.py")).unwrap();
    grade(&desk, "sum e.py").verdicts("RE");
}

#[test]
fn a_generator_and_a_reference_bring_their_module() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    desk.write(
        "p/problem.toml",
        "reference = 'ref.py'\n[[generators]]\nprogram = 'gen.py'\nargs = '{seed}'\ncount = 1\n",
    )
    .write("p/gen.py", "import common\nprint(common.N)")
    .write("p/ref.py", "from common import N\nprint(N)")
    .write("p/common.py", "N = 7")
    .write("a.py", "print(7)");
    grade(&desk, "p a.py").verdicts("AC");
    desk.write("p/common.py", "N = 8");
    grade(&desk, "p a.py").verdicts("WA");
}

#[test]
fn an_unused_file_spoils_nothing_and_a_used_one_does() {
    let desk = desk();
    let main = b"#include <stdio.h>\nint add(int); extern int three;\nint main(void) { printf(\"%d\", add(three)); }";
    let files: [(&str, &[u8]); 6] = [
        ("main.c", main),
        ("add.c", b"int add(int a) { return a + 4; }"),
        ("add_old.c", b"int add(int a) { return a; }"),
        ("data.c", b"int three = 3;"),
        ("scratch.c", b"int unused(void) { oops }"),
        ("notes.py", b"def later():\n    pass"),
    ];
    accepted_however_handed_in(&desk, &files);
    for (name, bytes) in files {
        desk.write(&format!("flat/bob/{}", name.replace("main", "sum")), bytes);
    }
    grade(&desk, "sum flat").verdicts("AC");
    grade(&desk, ". flat").verdicts("AC");
    desk.write("flat/bob/add.c", "int add(int a) { oops }");
    grade(&desk, "sum flat").verdicts("CE");
    grade(&desk, ". flat").verdicts("CE");
}

#[test]
fn a_script_without_an_extension_is_started_and_not_its_module() {
    if !have(&["python3"]) {
        return;
    }
    let script = b"#!/usr/bin/env python3\nimport helper\nprint(helper.N)";
    accepted_however_handed_in(
        &desk(),
        &[("solve", script), ("helper.py", b"N = int('7')")],
    );
}
