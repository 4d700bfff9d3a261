//! Exported testlib programs, read back from their package.

use crate::harness::{Desk, have};

#[test]
fn an_exported_interactor_and_the_checker_of_its_record_give_the_same_verdicts() {
    if !have(&["gcc", "g++", "python3", "awk"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("p/problem.toml", "interactor = { program = 'talk.c', protocol = 'testlib' }\n\
            checker = { program = 'check.py', protocol = 'testlib' }\nreference = '../right.c'\n\
            [limits]\ntime = '2s'\n[[samples]]\ninput = '4'\n")
        .write("p/lib/all.h", "#include <stdio.h>\n")
        .write("p/talk.c", r#"#include "lib/all.h"
            int main(int c, char **v) {
                int n; fscanf(fopen(v[1], "r"), "%d", &n); printf("%d\n", n); fflush(stdout);
                if (scanf("%d", &n) != 1 || n < 0) return 1;
                fprintf(fopen(v[2], "w"), "%d\n", n);
            }"#)
        .write("p/check.py", "import sys\nn, got = (int(open(it).read()) for it in sys.argv[1:3])\nsys.exit(got // got * got != 2 * n)\n");
    for (name, said, code) in [
        ("right", 8, 0),
        ("wrong", 9, 0),
        ("refused", -1, 0),
        ("fails", 9, 1),
        ("zero", 0, 0),
    ] {
        let body = format!(r#"int n; scanf("%d", &n); puts("{said}"); return {code};"#);
        desk.write(
            &format!("{name}.c"),
            format!("#include <stdio.h>\nint main(void) {{ {body} }}"),
        );
    }
    desk.run("export p --to icpc --out package").exits(0);
    for problem in ["p", "package"] {
        desk.run(&format!(
            "grade {problem} right.c wrong.c refused.c fails.c zero.c --format json"
        ))
        .verdicts("AC WA WA RE JE");
    }
}

#[test]
fn the_name_of_a_source_never_becomes_an_option() {
    if !have(&["gcc", "python3", "awk"]) {
        return;
    }
    for (file, text, protocol) in [
        ("-o.c", "int main(void) { return 42; }", "kattis"),
        ("@list.c", "int main(void) { return 0; }", "testlib"),
        ("-n.sh", "exit 0", "testlib"),
    ] {
        let desk = Desk::new();
        let checker = format!("checker = {{ program = '{file}', protocol = '{protocol}' }}");
        desk.write(
            "p/problem.toml",
            checker + "\n[limits]\ntime = '2s'\n[[cases]]\ninput = '1'\noutput = '1'\n",
        )
        .write(&format!("p/{file}"), text)
        .write("p/list.c", "--no-such-option")
        .write("any.sh", "echo 1\n");
        desk.run("export p --to icpc --out package").exits(0);
        desk.run("grade package any.sh --format json")
            .verdicts("AC");
    }
}
