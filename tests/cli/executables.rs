//! Wrappers, scripts, archives and binaries as people hand them in.

use std::fs;

use crate::harness::{Desk, Outcome, have, have_isolation};
use crate::rows::gcc;
use crate::zips::zipped;

const SEVEN: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n";

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("sum/1.in", "3 4").write("sum/1.out", "7");
    desk.write("max/1.in", "3 4").write("max/1.out", "4");
    desk.write(
        "assignment.toml",
        "[[problems]]\npath = 'sum'\n[[problems]]\npath = 'max'\n",
    );
    desk
}

pub fn grade(desk: &Desk, operands: &str) -> Outcome {
    desk.run(&format!(
        "grade {operands} --time 10s --processes 4 --sandbox auto --format json"
    ))
}

/// Grades the files as a folder, in a class, as a zip, in a download and in an assignment.
pub fn accepted_however_handed_in(desk: &Desk, files: &[(&str, &[u8])]) {
    let mut download = Vec::new();
    for (name, bytes) in files {
        desk.write(&format!("class/ann/sum/{name}"), bytes);
        download.push((format!("Ann Lee_12_assignsubmission_file/{name}"), *bytes));
    }
    let download: Vec<_> = download
        .iter()
        .map(|(name, bytes)| (&**name, *bytes))
        .collect();
    desk.write("moodle.zip", zipped(&download))
        .write("zips/ann.zip", zipped(files));
    for operands in [
        "sum class/ann/sum --whole",
        "sum class",
        "sum zips",
        "sum moodle.zip",
        ". class",
    ] {
        println!("{operands}");
        grade(desk, operands).verdicts("AC");
    }
}

fn compiled(desk: &Desk) -> Vec<u8> {
    gcc(desk.write("seven.c", SEVEN), "-o seven seven.c");
    fs::read(desk.path("seven")).unwrap()
}

#[test]
fn a_binary_needs_no_execute_bit() {
    let desk = desk();
    let binary = compiled(&desk);
    accepted_however_handed_in(
        &desk,
        &[("solver", &binary), ("build.sh", b"gcc a.c -o solver")],
    );
    desk.write(
        "plain.zip",
        zipped(&[("ann/sum", &binary), ("bob", &binary)]),
    );
    grade(&desk, "sum plain.zip").verdicts("AC AC");
}

#[test]
fn a_wrapper_starts_its_neighbour() {
    for (name, text) in [
        (
            "run.sh",
            "#!/bin/sh\nexec \"$(dirname \"$0\")/bin/solver\"\n",
        ),
        ("run", "#!/bin/sh\n./bin/solver\n"),
    ] {
        let desk = desk();
        let files = [
            (name, text.as_bytes()),
            ("bin/solver", &compiled(&desk)),
            ("README", b"Mine"),
        ];
        accepted_however_handed_in(&desk, &files);
        grade(&desk, &format!("sum class/ann/sum/{name}")).verdicts("AC");
    }
}

#[test]
fn a_wrapper_starts_an_installed_interpreter() {
    if !have(&["python3", "node", "perl"]) {
        return;
    }
    let desk = desk();
    desk.write("a.sh", "exec python3 -c 'import decimal; print(7)'")
        .write("b.sh", "node seven.js")
        .write("seven.js", "console.log(7)")
        .write("c.sh", "perl -MList::Util=sum -e 'print sum(3, 4)'")
        .write(
            "d",
            "#!/usr/local/bin/perl -w\nuse strict; use bigint; print 7;",
        )
        .write("e", "#!/usr/bin/env -S awk -f\n{ print $1 + $2 }");
    grade(&desk, "sum a.sh b.sh c.sh d e").verdicts("AC AC AC AC AC");
}

#[test]
fn a_binary_finds_its_own_libraries_and_no_classmates() {
    let desk = desk();
    desk.write("own.c", "int seven(void) { return 7; }").write(
        "user.c",
        "#include <stdio.h>\nint seven(void); int main(void) { printf(\"%d\", seven()); }",
    );
    gcc(&desk, "-shared -fPIC -o libown.so own.c");
    gcc(
        &desk,
        "-o user user.c -L. -lown -Wl,-rpath,$ORIGIN/../lib:$ORIGIN/ann/sum/lib",
    );
    let [user, library] = ["user", "libown.so"].map(|it| fs::read(desk.path(it)).unwrap());
    accepted_however_handed_in(&desk, &[("bin/user", &user), ("lib/libown.so", &library)]);
    grade(&desk, "sum class/ann/sum/bin/user").verdicts("AC");
    desk.write("class/bob", &user)
        .write("libraries/libown.so", &library);
    grade(&desk, "sum class").verdicts("AC -").says("--include");
    grade(&desk, "sum class --include libraries").verdicts("AC AC");
}

#[test]
fn a_zipapp_is_run_and_another_archive_is_named() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    let app = zipped(&[("__main__.py", b"import a"), ("a.py", b"print(7)")]);
    accepted_however_handed_in(&desk, &[("app.pyz", &app)]);
    desk.write("app", [b"#!/usr/bin/env python3\n", &app[..]].concat())
        .write("library.jar", zipped(&[("A.class", b"")]));
    grade(&desk, "sum app library.jar")
        .verdicts("AC -")
        .says("Main-Class");
}

#[test]
fn a_jar_is_run_unless_it_needs_a_newer_java() {
    if !have(&["javac"]) {
        return;
    }
    let desk = desk();
    desk.write(
        "A.java",
        "class A { public static void main(String[] a) { System.out.println(7); } }",
    );
    Outcome::of(desk.program("javac").arg("A.java")).exits(0);
    let mut class = fs::read(desk.path("A.class")).unwrap();
    let jar = |class: &[u8]| {
        zipped(&[
            ("META-INF/MANIFEST.MF", b"Main-Class: A\n"),
            ("A.class", class),
        ])
    };
    desk.write("class/a.jar", jar(&class));
    class[7] = 200;
    desk.write("class/b.jar", jar(&class));
    grade(&desk, "sum class")
        .verdicts("AC -")
        .says("newer Java");
}

#[test]
fn a_venv_gives_its_packages_to_its_owner_and_is_never_run() {
    if !have(&["python3"]) || !have_isolation() {
        return;
    }
    let desk = desk();
    let [python, mark] = ["class/ann/.venv/bin/python", "mark"].map(|it| desk.path(it));
    let script = format!("#!{}\nimport quick\nprint(quick.SEVEN)", python.display());
    desk.write("class/ann/.venv/pyvenv.cfg", "")
        .write(
            "class/ann/.venv/lib/python3.11/site-packages/quick.py",
            "SEVEN = 7",
        )
        .write_executable(
            "class/ann/.venv/bin/python",
            format!("#!/bin/sh\n: > {mark:?}"),
        )
        .write("class/ann/sum", &script)
        .write("class/bob.py", &script)
        .write(
            "class/cid",
            format!("#!{}\n", desk.path("class/ann/.venv/bin/other").display()),
        );
    grade(&desk, "sum class")
        .verdicts("AC RE -")
        .says("--include");
    assert!(!mark.exists());
}

#[test]
fn a_wrapper_gets_neither_a_test_nor_a_classmates_program() {
    if !have_isolation() {
        return;
    }
    let desk = desk();
    let answer = desk.path("sum/1.out");
    desk.write("class/a", compiled(&desk))
        .write("class/b.sh", "./a")
        .write("class/c/run.sh", "../a || ./link || cat answer")
        .write("class/d.sh", format!("cat ../sum/1.out || cat {answer:?}"))
        .write("e.sh", "cat sum/1.out");
    std::os::unix::fs::symlink("../a", desk.path("class/c/link")).unwrap();
    std::os::unix::fs::symlink(answer, desk.path("class/c/answer")).unwrap();
    grade(&desk, "sum class").verdicts("AC RE RE RE");
    grade(&desk, "sum e.sh").verdicts("RE");
}

#[test]
fn standard_input_is_also_found_from_the_working_directory() {
    if !have(&["node"]) {
        return;
    }
    let desk = desk();
    desk.write(
        "a.js",
        "console.log(eval(require('fs').readFileSync('./dev/stdin', 'utf8').replace(' ', '+')))",
    );
    grade(&desk, "sum a.js").verdicts("AC");
}

#[test]
fn a_wrapper_starts_the_classes_beside_it() {
    if !have(&["javac"]) {
        return;
    }
    let desk = desk();
    let main = "class A { public static void main(String[] a) { System.out.println(B.n()); } }";
    desk.write(
        "A.java",
        format!("{main} class B {{ static int n() {{ return 7; }} }}"),
    );
    Outcome::of(desk.program("javac").arg("A.java")).exits(0);
    let [a, b] = ["A.class", "B.class"].map(|it| fs::read(desk.path(it)).unwrap());
    accepted_however_handed_in(
        &desk,
        &[("run.sh", b"exec java A"), ("A.class", &a), ("B.class", &b)],
    );
}

#[test]
fn a_script_that_pip_installed_has_its_venv() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    let python = desk.path("venv/bin/python");
    desk.write("venv/pyvenv.cfg", "")
        .write("venv/lib/python3.11/site-packages/quick.py", "print(7)")
        .write(
            "venv/bin/solve",
            format!("#!{}\nimport quick", python.display()),
        );
    grade(&desk, "sum venv/bin/solve").verdicts("AC");
}
