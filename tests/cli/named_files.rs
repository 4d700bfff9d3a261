//! `--io`, and the hints that name it and `--checker`.

use crate::harness::Desk;

/// Doubles a number, after running `opening`.
fn doubler(opening: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <unistd.h>\n#include <signal.h>\n\
         int main(void) {{ int n = 0; {opening} scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }}"
    )
}

const READS: &str = r#"freopen("cow.in", "r", stdin);"#;
const WRITES: &str = r#"freopen("cow.out", "w", stdout);"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("t/1.in", "21\n")
        .write("t/1.out", "42\n")
        .write("files.c", doubler(&format!("{READS}{WRITES}")))
        .write("streams.c", doubler(""));
    desk
}

#[test]
fn only_the_named_files_count_and_the_hint_names_them() {
    let desk = desk();
    desk.write("half.c", doubler(WRITES));
    desk.run("grade t files.c")
        .exits(1)
        .says("--io cow.in:cow.out");
    desk.run("grade t half.c")
        .exits(1)
        .says("--io stdin:cow.out");
    // A class reuses runs, and those of one setting must not stand in for another's.
    for (io, verdicts) in [
        ("stdin:stdout", "WA WA AC"),
        ("cow.in:cow.out", "AC WA WA"),
        ("stdin:cow.out", "WA AC WA"),
    ] {
        desk.run(&format!(
            "grade t files.c half.c streams.c --sandbox auto --format json --io {io}"
        ))
        .verdicts(verdicts);
    }
    desk.run("grade t files.c --io cow.in:ox.out")
        .says("did not write the file ox.out, but cow.out");
}

#[test]
fn a_reference_may_use_the_files_or_the_streams() {
    let desk = desk();
    let spec = "[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 3']\n";
    for reference in ["files.c", "streams.c"] {
        let head = format!(
            "reference = '../{reference}'\nio = {{ input = 'cow.in', output = 'cow.out' }}"
        );
        desk.write("p/problem.toml", format!("{head}\n{spec}"));
        desk.run("grade p files.c").exits(0);
    }
    desk.write("p/problem.toml", spec);
    desk.run_with_input("grade p files.c --input - --against files.c", "1\n")
        .says("its file cow.out is not read; --io");
    desk.run("stress p streams.c --against files.c --io cow.in:cow.out")
        .exits(1)
        .says("--io=cow.in:cow.out");
}

#[test]
fn the_output_file_is_new_regular_and_within_the_limit() {
    let desk = desk();
    for (limit, verdict) in [("3B", "AC"), ("2B", "OLE")] {
        desk.run(&format!(
            "grade t files.c --io cow.in:cow.out --output-limit {limit} --format json"
        ))
        .verdicts(verdict);
    }
    let flood =
        format!("signal(SIGXFSZ, SIG_IGN); unlink(\"cow.in\"); {WRITES} printf(\"%99999d\", 1);");
    desk.write("flood.c", doubler(&flood))
        .run("grade t flood.c --io cow.in:cow.out --output-limit 8KB --format json")
        .verdicts("OLE");
    let link = format!("symlink({:?}, \"cow.out\");", desk.path("t/1.out"));
    desk.write("link.c", doubler(&link))
        .run("grade t link.c --io cow.in:cow.out --sandbox off --format json")
        .verdicts("WA");
    desk.write("stale/main.c", doubler(""))
        .write("stale/cow.txt", "42\n")
        .run("grade t stale --whole --io cow.in:cow.txt --format json")
        .verdicts("WA");
    for io in ["../a:b", "a:/b", "a:a", "a:", "a", ".a:b", "stdout:stdin"] {
        desk.run(&format!("grade t files.c --io {io}")).exits(2);
    }
}

#[test]
fn an_output_like_another_right_answer_names_the_checker() {
    let desk = desk();
    desk.write("t/1.out", "42.0000001\n");
    desk.run("grade t streams.c")
        .exits(1)
        .says("--checker float=1e-6");
    desk.run("grade t streams.c --checker float=1e-6").exits(0);
    desk.run("grade t streams.c --checker lines")
        .exits(1)
        .never_says("hint");
    desk.write("t/1.out", "43\n");
    desk.run("grade t streams.c").exits(1).never_says("hint");
}
