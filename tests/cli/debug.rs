//! `--debug`, and the findings that name a faulty line.

use crate::harness::{Desk, have};

const OVERFLOW: &str = "#include <stdio.h>\ninline int add(int a, int b) {\n  return a + b;\n}\n\
    int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const FINDING: &str = "sum.c:3: signed overflow in 2147483647 + 1";

/// A problem `p` with one test, and `sum.c`, which overflows on it.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("p/1.in", "2147483647 1\n")
        .write("p/1.out", "2147483648\n")
        .write("sum.c", OVERFLOW);
    desk
}

/// The first test's result.
fn graded(desk: &Desk, arguments: &str, verdicts: &str) -> serde_json::Value {
    let outcome = desk.run(&format!("grade p {arguments} --format json"));
    outcome.verdicts(verdicts).json()["results"][0]["tests"][0].clone()
}

#[test]
fn a_replay_adds_the_finding_and_leaves_the_verdict() {
    let desk = desk();
    assert_eq!(graded(&desk, "sum.c", "WA")["finding"], FINDING);
    desk.run("grade p sum.c").exits(1).says(FINDING);
    assert_eq!(graded(&desk, "sum.c --debug", "RE")["message"], FINDING);
    for flags in ["", "--debug"] {
        desk.run(&format!(
            "grade p sum.c {flags} --reveal none --format json"
        ))
        .exits(1)
        .never_says("2147483647");
    }
}

#[test]
fn a_class_is_not_replayed() {
    let desk = desk();
    desk.write("class/sum.c", OVERFLOW);
    assert!(graded(&desk, "class --sandbox auto", "WA")["finding"].is_null());
}

#[test]
fn stress_names_the_line_and_builds_the_reference_as_usual() {
    let desk = desk();
    // The reference overflows too, in a way that does no harm without the checks.
    let reference = "#include <stdio.h>\nint main() { long long a, b; volatile int big = 2147483647; big += 1;\n\
        scanf(\"%lld %lld\", &a, &b); printf(\"%lld\\n\", a + b); }\n";
    let spec = "format = 1\ntitle = 'Sum'\n[limits]\ntime = '1s'\nmemory = '64MB'\n\
        [input]\nlayout = 'a b'\nconstraints = ['0 <= a <= 2*10^9', '0 <= b <= 2*10^9']\n";
    desk.write("q/problem.toml", spec);
    desk.write("right.c", reference);
    for (flags, verdict) in [("", "WA"), ("--debug", "RE")] {
        let command = format!(
            "stress q sum.c --against right.c --seed 1 --shrink-for 1ms --format json {flags}"
        );
        let found = &desk.run(&command).exits(1).json()["counterexample"];
        assert_eq!(found["verdict"], verdict);
        let finding = found["finding"].as_str().unwrap();
        assert!(
            finding.starts_with("sum.c:3: signed overflow in "),
            "{finding}"
        );
    }
}

#[test]
fn each_language_names_the_users_file_and_line() {
    let desk = desk();
    let cases = [
        (
            "gcc",
            "heap.c",
            "#include <stdlib.h>\nint main(int n, char **v) { int *a = malloc(4 * n);\na[n] = 1; }",
            "WA",
            "heap.c:3: write out of bounds (heap-buffer-overflow)",
        ),
        (
            "g++",
            "index.cpp",
            "#include <vector>\nint main() { std::vector<int> a(2);\na[2] = 1; }",
            "WA",
            "index.cpp:3: index out of bounds",
        ),
        (
            "rustc",
            "total.rs",
            "fn main() { let a = vec![i32::MAX, std::env::args().count() as i32];\nlet s: i32 = a.iter().sum();\nprintln!(\"{s}\"); }",
            "WA",
            "total.rs:2: attempt to add with overflow",
        ),
        (
            "python3",
            "pop.py",
            "import random\ndef f():\n    random.choice([])\nf()\n",
            "RE",
            "pop.py:3: IndexError: ",
        ),
        (
            "java",
            "parse.java",
            "public class Main { public static void main(String[] a) {\nInteger.parseInt(\"x\"); } }",
            "RE",
            "parse.java:2: NumberFormatException: ",
        ),
    ];
    for (tool, name, source, verdict, expected) in cases {
        if have(&[tool]) {
            desk.write(name, source);
            let test = graded(&desk, name, verdict);
            let finding = test["finding"].as_str().unwrap_or_default();
            assert!(finding.starts_with(expected), "{test:#}");
            assert!(!test.to_string().contains("/files/"), "{test:#}");
        }
    }
}

#[test]
fn debugging_judges_neither_time_nor_memory_nor_leaks() {
    let desk = desk();
    let source = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n\
        int main() { memset(malloc(20 << 20), 1, 20 << 20); while (clock() < 100000); puts(\"2147483648\"); }";
    desk.write("slow.c", source)
        .write("broken.c", "int main( {");
    desk.run("grade p slow.c --debug --time 10ms --memory 8MB")
        .exits(0)
        .says("time and memory are not judged");
    graded(&desk, "broken.c --debug", "CE");
}

#[test]
fn a_missing_sanitizer_is_named_and_changes_no_verdict() {
    let desk = desk();
    desk.write("l.toml", "[c]\ndebug.flags = ['-lno-such-sanitizer']\n");
    desk.run("grade p sum.c --languages l.toml --debug")
        .exits(3)
        .says("libasan");
    desk.run("grade p sum.c --languages l.toml --format json")
        .verdicts("WA")
        .says("debug builds of C11 do not work here");
}

#[test]
fn a_read_at_the_end_is_found_and_searches_and_heaps_stay_fast() {
    let desk = desk();
    desk.write(
        "end.cpp",
        "#include <algorithm>\n#include <queue>\n#include <set>\nint main() {\n\
         std::vector<int> v(100000); std::priority_queue<int> q;\n\
         for (int n : v) q.push(std::lower_bound(v.begin(), v.end(), n) - v.begin());\n\
         std::set<int> s{1};\nreturn *s.lower_bound(2); }",
    );
    desk.run("run end.cpp --debug --time 1s")
        .exits(1)
        .says("end.cpp:8: read at a container's end()");
}

#[test]
fn a_rejection_names_a_variable_that_is_read_before_it_is_set() {
    let desk = desk();
    let source = "#include <stdio.h>\nint main(void) { int product, x;\n\
        while (scanf(\"%d\", &x) == 1) product &= x;\nprintf(\"%d\\n\", product); }";
    desk.write("class/a.c", source).write("class/b.cpp", source);
    let report = desk
        .run("grade p class --time 5s --reveal all --format json")
        .json();
    for result in report["results"].as_array().unwrap() {
        let finding = result["tests"][0]["finding"].as_str().unwrap_or_default();
        assert!(
            finding.contains("product") && finding.contains("uninitialized"),
            "{result:#}"
        );
    }
}

#[test]
fn a_crash_in_a_thread_is_a_crash_unless_the_output_is_right() {
    if !have(&["python3", "java"]) {
        return;
    }
    let desk = desk();
    let python = |work| {
        format!("import threading\ndef main():\n    {work}\nthreading.Thread(target=main).start()")
    };
    desk.write("early.py", python("[][0]"))
        .write("late.py", python("print(2147483648); [][0]"))
        .write("caught.py", "import traceback\ntry: [][0]\nexcept IndexError: traceback.print_exc()")
        .write("A.java", "class A { public static void main(String[] a) { new Thread(() -> a[0].trim()).start(); } }");
    desk.run("grade p early.py late.py caught.py A.java --time 20s --format json")
        .verdicts("RE AC WA RE")
        .says("a thread crashed: IndexError");
    desk.run("run late.py")
        .exits(1)
        .says("late.py:3: IndexError");
}

#[test]
fn a_courses_strict_compiler_gives_compile_errors() {
    let desk = desk();
    let compile = "['{tool}', '-ansi', '-pedantic-errors', '-Wall', '-Wextra', '-Werror', '-o', 'main', '{sources}', '-lm']";
    desk.write(
        "strict.toml",
        format!("[c]\ncompile = {compile}\n[cpp]\ncompile = {compile}"),
    )
    .write("a.c", "oops")
    .write("b.cpp", "oops");
    desk.run("grade p a.c b.cpp --languages strict.toml --format json")
        .verdicts("CE CE");
}
