//! Language standards, `--use` and `--include`.

use crate::harness::{Desk, Outcome, have, have_isolation};
use crate::rows::write_tests;

const PLAIN: &str = "int main() { __builtin_puts(\"7\"); }";
const NEEDS_CPP20: &str =
    "consteval int seven() { return 7; }\nint main() { __builtin_printf(\"%d\", seven()); }";
const NEEDS_CPP14: &str = "void old() throw(int) {}\nint main() { __builtin_puts(\"7\"); }";

fn desk() -> Desk {
    let desk = Desk::new();
    write_tests(&desk, [("", "7")]);
    desk
}

fn grade(desk: &Desk, arguments: &str) -> Outcome {
    desk.run(&format!("grade tests {arguments} --time 20s --format json"))
}

/// The language under which it is accepted.
#[track_caller]
fn accepted_as(desk: &Desk, arguments: &str) -> String {
    grade(desk, arguments).verdicts("AC").json()["results"][0]["language"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn other_standards_are_tried_and_the_report_names_the_one_used() {
    let desk = desk();
    let only = |condition: &str| format!("#if !({condition})\n#error no\n#endif\n{PLAIN}");
    let rows = [
        ("a.cpp", PLAIN.into(), "cpp"),
        ("a.cpp", NEEDS_CPP14.into(), "cpp14"),
        ("a.cpp", only("__cplusplus > 202002"), "cpp23"),
        ("a.cpp", only("__cplusplus == 202002"), "cpp20"),
        (
            "a.cpp",
            "#include <cstdio>\nint main() { char s[9]; gets(s); puts(\"7\"); }".into(),
            "cpp11",
        ),
        ("a.c", "main() { puts(\"7\"); }".into(), "c"),
        ("a.c", only("__STDC_VERSION__ > 201710"), "c23"),
        (
            "a.c",
            "main() { int restrict = 7; printf(\"%d\", restrict); return 0; }".into(),
            "c89",
        ),
    ];
    for (file, source, language) in rows {
        assert_eq!(accepted_as(desk.write(file, source), file), language);
    }
}

#[test]
fn a_named_language_pins_the_standard() {
    let desk = desk();
    desk.write("a.cpp", NEEDS_CPP20);
    for pin in ["--lang cpp", "--use cpp=cpp17", "--lang cpp14"] {
        grade(&desk, &format!("a.cpp {pin}")).verdicts("CE");
    }
    assert_eq!(accepted_as(&desk, "a.cpp --use cpp=cpp20"), "cpp20");
}

#[test]
fn the_error_shown_is_the_default_standards_even_if_another_is_unknown() {
    let desk = desk();
    desk.write("own.toml", "[cpp23]\nstandard = ['-std=c++77']");
    desk.write(
        "a.cpp",
        "#if __cplusplus == 201703\n#error usual\n#else\n#error other\n#endif",
    );
    grade(&desk, "a.cpp --languages own.toml")
        .verdicts("CE")
        .says("usual")
        .never_says("other");
    assert_eq!(
        accepted_as(
            desk.write("a.cpp", NEEDS_CPP20),
            "a.cpp --languages own.toml"
        ),
        "cpp20"
    );
}

#[test]
fn a_checker_may_need_another_standard() {
    let desk = desk();
    desk.write("a.c", PLAIN).write(
        "check.cpp",
        "consteval int yes() { return 42; }\nint main() { return yes(); }",
    );
    grade(&desk, "a.c --checker check.cpp --protocol kattis").verdicts("AC");
}

#[test]
fn a_users_own_commands_and_languages_are_left_as_written() {
    let desk = desk();
    let compile = |standard| {
        format!("compile = ['{{tool}}', '-std={standard}', '-o', 'main', '{{sources}}']")
    };
    desk.write("new.cpp", NEEDS_CPP20)
        .write("old.cpp", NEEDS_CPP14)
        .write("a.rb", "echo 7");
    desk.write(
        "own.toml",
        format!(
            "[cpp]\n{}\n[cpp20]\nlike = 'cpp'\n{}\n[mine]\nlike = 'cpp'\n\
             [ruby]\nextensions = ['rb']\ntool = 'bash'\nrun = ['{{tool}}', '{{dir}}/{{main}}']",
            compile("c++14"),
            compile("c++11"),
        ),
    );
    grade(&desk, "new.cpp --languages own.toml").verdicts("CE");
    assert_eq!(accepted_as(&desk, "old.cpp --languages own.toml"), "cpp");
    assert_eq!(
        accepted_as(&desk, "old.cpp --languages own.toml --lang cpp20"),
        "cpp20"
    );
    assert_eq!(
        accepted_as(&desk, "old.cpp --languages own.toml --lang mine"),
        "mine"
    );
    assert_eq!(accepted_as(&desk, "a.rb --languages own.toml"), "ruby");
}

#[test]
fn reads_adds_to_what_the_toolchain_needs() {
    let desk = desk();
    let header = desk.write("extra/seven.h", PLAIN).path("extra/seven.h");
    desk.write("own.toml", format!("[c]\nreads = [{header:?}]"))
        .write("s/a.c", format!("#include {header:?}"));
    grade(&desk, "s/a.c --languages own.toml").verdicts("AC");
}

#[test]
fn a_header_is_found_in_a_library_folder_however_it_is_named() {
    let desk = desk();
    desk.write("common/lib/seven.h", PLAIN);
    for name in ["<seven.h>", "\"../../common/lib/seven.h\""] {
        desk.write("week/one/a.c", format!("#include {name}"));
        grade(&desk, "week/one/a.c")
            .verdicts("CE")
            .says("--include");
        grade(&desk, "week/one/a.c --include common/lib").verdicts("AC");
    }
    desk.write("common/lib/seven.h", PLAIN.replace('7', "88"));
    grade(&desk, "week/one/a.c --include common/lib").verdicts("WA");
}

#[test]
fn interpreters_and_javac_search_library_folders() {
    if !have(&["python3", "node", "javac"]) {
        return;
    }
    let desk = desk();
    desk.write("lib/seven.py", "N = 7")
        .write("a.py", "import seven\nprint(seven.N)");
    desk.write("lib/seven.js", "exports.n = 7;")
        .write("a.js", "console.log(require('seven').n);");
    desk.write(
        "lib/util/Seven.java",
        "package util; public class Seven { public static int n = 7; }",
    );
    desk.write(
        "A.java",
        "class A { public static void main(String[] a) { System.out.println(util.Seven.n); } }",
    );
    grade(&desk, "a.py a.js A.java --include lib").verdicts("AC AC AC");
}

#[test]
fn a_library_folder_may_not_hold_the_tests() {
    let desk = desk();
    desk.write("a.c", PLAIN);
    grade(&desk, "a.c --include a.c")
        .exits(2)
        .says("not a folder");
    if have_isolation() {
        grade(&desk, "a.c --include .")
            .exits(3)
            .says("would also show");
    }
}

#[test]
fn a_shebang_leaves_the_chosen_interpreter_of_its_language_standing() {
    if have(&["pypy3"]) {
        let desk = Desk::new();
        desk.write("t/1.in", "").write("t/1.out", "pypy");
        desk.write(
            "a.py",
            "#!/usr/bin/env python3\nimport sys\nprint(sys.implementation.name)",
        );
        desk.run("grade t a.py --time 10s --use py=pypy").exits(0);
    }
}
