//! Loose tests and archives of them, judged where they lie.

use crate::class::{adder, column};
use crate::harness::Desk;
use crate::imported::{MODERN, graded};
use crate::zips::zipped;

#[test]
fn loose_tests_run_in_natural_order_with_the_default_limits() {
    let desk = Desk::new();
    for (input, answer) in [("10.in", "10.out"), ("2.in", "2.ans"), ("1.in", "1.sol")] {
        desk.write(&format!("t/{input}"), "1 2\n")
            .write(&format!("t/{answer}"), "3\n");
    }
    let result = graded(&desk, "t", "");
    assert_eq!(column(&result["tests"], "name"), "1 2 10");
    assert_eq!(result["verdict"], "AC");
    let limits = |flags: &str| {
        desk.run(&format!("grade t a.c {flags} --format json"))
            .json()["results"][0]["limits"]
            .take()
    };
    assert_eq!(
        limits(""),
        serde_json::json!({"time_ms": 250, "memory_kib": 512 << 10})
    );
    assert_eq!(
        limits("--time 2s --memory 64MB"),
        serde_json::json!({"time_ms": 2000, "memory_kib": 64 << 10})
    );
}

#[test]
fn input_and_output_folders_saved_on_windows_are_read() {
    let desk = Desk::new();
    desk.write("t/input/a.txt", "\u{feff}1 2\r\n")
        .write("t/output/a.txt", "\u{feff}3\r\n");
    assert_eq!(graded(&desk, "t", "")["verdict"], "AC");
}

#[test]
fn archives_are_read_in_place() {
    let desk = Desk::new();
    desk.write(
        "t.zip",
        zipped(&[
            ("시험/1.in", b"1 2\n"),
            ("시험/1.out", b"3\n"),
            ("__MACOSX/시험/._1.in", b""),
        ]),
    );
    desk.write(
        "p.kpp",
        zipped(&[
            ("p/problem.yaml", MODERN.as_bytes()),
            ("p/data/secret/1.in", b"1 2\n"),
            ("p/data/secret/1.ans", b"3\n"),
        ]),
    );
    for archive in ["t.zip", "p.kpp"] {
        assert_eq!(
            column(&graded(&desk, archive, "")["tests"], "verdict"),
            "AC"
        );
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 3);
    desk.write(
        "out.zip",
        zipped(&[("../1.in", b"1 2\n"), ("../1.out", b"3\n")]),
    );
    desk.run("grade out.zip a.c").exits(2).says("../1.in");
    desk.write("cut.zip", "PK\x03\x04")
        .run("grade cut.zip a.c")
        .exits(2)
        .says("cut.zip");
}

#[test]
fn an_input_without_an_answer_is_named() {
    let desk = Desk::new();
    desk.write("a.c", adder(""))
        .write("t/1.in", "1 2\n")
        .write("t/1.out", "3\n")
        .write("t/2.in", "2 2\n");
    desk.run("grade t a.c").exits(2).says("2.in");
    desk.write("p/problem.yaml", MODERN)
        .write("p/data/secret/lone.in", "1 2\n");
    desk.run("grade p a.c --time 5s").exits(2).says("lone");
}

#[test]
fn the_checker_flag_picks_the_comparison() {
    let desk = Desk::new();
    desk.write("t/1.in", "1 2\n");
    for (answer, accepts, rejects) in [
        ("3 \n\n", "lines", "exact"),
        ("\n3\n", "tokens", "lines"),
        ("3.001\n", "float=1e-2", "float=1e-6"),
    ] {
        desk.write("t/1.out", answer);
        assert_eq!(
            graded(&desk, &format!("t --checker {accepts}"), "")["verdict"],
            "AC"
        );
        assert_eq!(
            graded(&desk, &format!("t --checker {rejects}"), "")["verdict"],
            "WA"
        );
    }
    desk.write("yes.c", "int main(void) { return 42; }\n");
    assert_eq!(
        graded(&desk, "t --checker yes.c --protocol kattis", "")["verdict"],
        "AC"
    );
    assert_eq!(graded(&desk, "t --checker yes.c", "")["verdict"], "JE");
    desk.run("grade t a.c --checker token")
        .exits(2)
        .says("tokens");
}
