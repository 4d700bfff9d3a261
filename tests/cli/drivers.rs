//! Submissions that hold only functions: drivers, `--function`, other judges' graders, and `--flags`.

use crate::harness::{Desk, have};

const C_DRIVER: &str = "#include <stdio.h>\nint add(int, int);\n\
    int main(void) { int a, b; if (scanf(\"%d%d\", &a, &b) == 2) printf(\"%d\\n\", add(a, b)); }\n";
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";
const PYTHON_DRIVER: &str = "import solution\nprint(solution.add(*map(int, input().split())))\n";
const PYTHON_ADD: &str = "def add(a, b):\n    return a + b\n";

fn sums() -> Desk {
    let desk = Desk::new();
    desk.write("t/1.in", "1 2\n").write("t/1.out", "3\n");
    desk
}

#[track_caller]
fn grades(desk: &Desk, arguments: &str, verdicts: &str) {
    desk.run(&format!("grade {arguments} --time 10s --format json"))
        .verdicts(verdicts);
}

#[test]
fn a_driver_is_started_in_place_of_the_submissions_own_main() {
    let java = "public class Main { public static void main(String[] a) { System.out.println(Solution.add(1, 2)); } }";
    for (tool, driver, driver_text, name, text) in [
        (
            "gcc",
            "main.c",
            C_DRIVER,
            "a.c",
            "int add(int a, int b) { return a + b; }\nint main(void) { add(1, 1); }",
        ),
        (
            "g++",
            "driver.cpp",
            "#include <cstdio>\n#include \"solution.cpp\"\nint main() { printf(\"%d\\n\", Solution().add(1, 2)); }",
            "a.cpp",
            "struct Solution { int add(int a, int b) { return a + b; } };\nint main() { puts(\"mine\"); }",
        ),
        (
            "python3",
            "main.py",
            PYTHON_DRIVER,
            "a.py",
            "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print('mine')\n",
        ),
        (
            "javac",
            "driver.java",
            java,
            "a.java",
            "package hw;\nclass Solution { static int add(int a, int b) { return a + b; } }\n\
             public class Main { public static void main(String[] a) {} }",
        ),
        (
            "javac",
            "Main.java",
            java,
            "b.java",
            "class Solution { static int add(int a, int b) { return a + b; } }",
        ),
        (
            "node",
            "driver.js",
            "console.log(require('./solution').add(1, 2));",
            "a.js",
            "const add = (a, b) => a + b // sum",
        ),
        (
            "node",
            "driver.js",
            "console.log(require('./solution').add(1, 2));",
            "a.mjs",
            "export function add(a, b) { return a + b }",
        ),
        (
            "node",
            "driver.js",
            "import { add } from './solution.js'; console.log(add(1, 2));",
            "a.js",
            "function add(a, b) { return a + b }\nmodule.exports = { add };",
        ),
        (
            "rustc",
            "driver.rs",
            "mod solution;\nfn main() { println!(\"{}\", solution::add(1, 2)); }",
            "a.rs",
            "fn add(a: i32, b: i32) -> i32 { a + b }\nfn main() {}",
        ),
        (
            "go",
            "main.go",
            "package main\nfunc main() { show(add(1, 2)) }\n",
            "a.go",
            "package main\nimport \"fmt\"\nfunc add(a, b int) int { return a + b }\n\
             func show(n int) { fmt.Println(n) }\nfunc main() { show(7) }\n",
        ),
    ] {
        if have(&[tool]) {
            let desk = sums();
            desk.write(&format!("d/{driver}"), driver_text)
                .write(name, text);
            grades(&desk, &format!("t {name} --driver d/{driver}"), "AC");
        }
    }
}

#[test]
fn a_folder_needs_no_entry_point_under_a_driver() {
    let desk = sums();
    desk.write("driver.c", C_DRIVER);
    desk.write(
        "ann/add.c",
        "int same(int);\nint add(int a, int b) { return same(a) + b; }\n",
    );
    desk.write("ann/same.c", "int same(int a) { return a; }\n");
    grades(&desk, "t ann --whole --driver driver.c", "AC");
}

#[test]
fn each_fault_is_laid_at_its_authors_door() {
    if !have(&["python3"]) {
        return;
    }
    let desk = sums();
    desk.write("d/driver.py", PYTHON_DRIVER)
        .write("d/solution.py", PYTHON_ADD);
    desk.write("d/driver.c", C_DRIVER)
        .write("a.c", C_ADD)
        .write("a.py", PYTHON_ADD);
    desk.write("wrong.py", PYTHON_ADD.replace('+', "-"))
        .write("broken.py", "def add(:\n");
    desk.write("absent.c", "int sum;\n");
    grades(
        &desk,
        "t wrong.py broken.py absent.c --driver d/driver.py --driver d/driver.c",
        "WA CE CE",
    );
    desk.write("bad.py", "import solution(\n")
        .write("bad.c", "int main(void) { oops }\n");
    grades(&desk, "t a.py a.c --driver bad.py --driver bad.c", "JE JE");
    desk.run("grade t a.py --driver d/driver.c")
        .exits(2)
        .says("a driver only for C");
    desk.run("grade t a.py --driver d/solution.py")
        .exits(2)
        .says("rename it");
    desk.run("grade t a.py --driver missing.py")
        .exits(2)
        .says("missing.py");
    for name in ["a.py", "a.c"] {
        desk.run(&format!("grade t {name} --time 10s"))
            .exits(1)
            .says("--driver FILE");
    }
}

#[test]
fn a_functions_result_is_compared_as_json() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("t/1.in", "[0.1, 0.2]\n\"é\"\n")
        .write("t/1.out", "[0.3, null, {\"é\": 2}]\n");
    let right = "(sum(a), None, {s: 2.0})";
    desk.write("a.py", format!("def f(a: List[float], s):\n    print('x')\n    return {right}\nprint(f([input()], 1))\n"));
    desk.write(
        "b.py",
        format!("class Solution:\n    def f(self, a, s): return {right}\n"),
    );
    desk.write("c.py", "def f(a, s): print([0.3, None, {s: 2}])\n");
    desk.write("d.py", "def g(): pass\n");
    desk.write("e.py", "def f(a, s): return [0.3001, None, {s: 2}]\n");
    grades(
        &desk,
        "t a.py b.py c.py d.py e.py --function f",
        "AC AC WA RE WA",
    );
    grades(&desk, "t e.py --function f --checker float=1e-3", "AC");
    desk.write("t/1.in", "1 2\n");
    grades(&desk, "t a.py --function f", "JE");
    desk.run("grade t a.py --function 'f()'").exits(2);
}

#[test]
fn the_reference_and_searches_use_the_driver_too() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "p/problem.toml",
        "reference = 'r.py'\ndrivers = ['driver.py']\n[limits]\ntime = '5s'\n[tests]\nrandom = 0\nmost = 3\ncandidates = 0\n\
         [input]\nlayout = 'a b'\nconstraints = ['1 <= a, b <= 4']\n[[samples]]\ninput = '1 2'\noutput = '3'\n",
    );
    desk.write("p/driver.py", PYTHON_DRIVER)
        .write("p/r.py", PYTHON_ADD);
    desk.write("a.py", "def add(a, b):\n    return a + b + (a == 3)\n");
    desk.run("gen p").exits(0);
    desk.run("verify p").exits(0);
    desk.run("stress p a.py --against p/r.py --runs 60 --seed 1 --driver p/driver.py")
        .exits(1)
        .says("--driver=p/driver.py");
    desk.run("export p --to icpc --out o")
        .exits(0)
        .says("the driver driver.py");
    desk.write("p/driver.py", format!("{PYTHON_DRIVER}print()\n"));
    desk.run("gen p --check").exits(1);
}

#[test]
fn other_judges_graders_are_linked_by_their_own_rules() {
    let desk = Desk::new();
    let grader = C_DRIVER.replace(
        "int add(int, int);",
        "#ifdef EVAL\n#include \"add.h\"\n#else\n#error\n#endif",
    );
    desk.write(
        "cms/task.yaml",
        "name: add\ntime_limit: 2\nmemory_limit: 64\ninfile: ''\noutfile: ''\n",
    )
    .write("cms/input/input0.txt", "1 2\n")
    .write("cms/output/output0.txt", "3\n")
    .write("cms/sol/grader.c", grader)
    .write("cms/sol/add.h", "int add(int, int);\n");
    desk.write("dmoj/init.yml", "signature_grader: {entry: g.c, header: add.h}\ntest_cases: [{in: 1.in, out: 1.out, points: 1}]\n")
        .write("dmoj/1.in", "1 2\n")
        .write("dmoj/1.out", "3\n")
        .write("dmoj/g.c", C_DRIVER)
        .write("dmoj/add.h", "int add(int, int);\n");
    desk.write(
        "polygon/problem.xml",
        r#"<problem><judging><testset name="tests"><time-limit>1000</time-limit><memory-limit>67108864</memory-limit>
        </testset></judging><files><resources><file path="files/g.c"><assets><asset name="solution"/></assets></file>
        </resources></files></problem>"#,
    )
    .write("polygon/tests/01", "1 2\n")
    .write("polygon/tests/01.a", "3\n")
    .write("polygon/files/g.c", C_DRIVER);
    desk.write("a.c", C_ADD)
        .write("b.c", format!("{C_ADD}int main(void) {{}}\n"));
    grades(&desk, "cms a.c b.c", "AC CE");
    grades(&desk, "polygon a.c b.c", "AC CE");
    grades(&desk, "dmoj a.c b.c", "AC AC");
}

#[test]
fn flags_reach_the_compiler_and_the_suites_hash() {
    let desk = sums();
    desk.write("driver.c", C_DRIVER)
        .write("a.c", "int add(int a, int b) { int idle; return a + b; }\n");
    let hash = |flags: &str, verdict| {
        let report = desk.run(&format!(
            "grade t a.c --driver driver.c --time 10s --format json {flags}"
        ));
        report.verdicts(verdict).json()["results"][0]["suite_hash"].clone()
    };
    assert_ne!(hash("", "AC"), hash("--flags 'c=-Wall -Werror'", "CE"));
    desk.run("grade t a.c --flags cc0=-O1")
        .exits(2)
        .says("no known extension");
    desk.run("grade t a.c --flags py=-O")
        .exits(2)
        .says("no compiler");
}
