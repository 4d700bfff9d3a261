//! The statement, as `show` fills it in and `verify` checks it.

use crate::harness::Desk;
use crate::tools::c;

const SPEC: &str = "reference = 'right.c'\n[limits]\ntime = '3s'\n\
    [input]\nlayout = 'n'\nconstraints = ['1 <= n <= 2']\n[tests]\nrandom = 0\n\
    [[groups]]\nname = 'one'\npoints = 100\nconstraints = ['n != 3']\n\
    [[samples]]\ninput = '1'\noutput = '7 '\n[[samples]]\ninput = '2'\n";

fn desk(statement: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.toml", SPEC)
        .write("right.c", c(r#"puts("7");"#))
        .write("statement.md", statement);
    desk
}

#[test]
fn the_spec_is_filled_in_at_placeholders_and_otherwise_appended() {
    let desk = desk("$2 \\times n$\n\n{{constraints}}\n\nThe end.\n");
    let shown = desk.run("show --format json").exits(0).json();
    let filled = "$2 \\times n$\n\n- `1 ≤ n ≤ 2`\n\nThe end.\n";
    assert_eq!(shown["statement"], filled);
    let appended = shown["markdown"]
        .as_str()
        .unwrap()
        .strip_prefix(filled)
        .unwrap();
    assert!(
        appended.starts_with("\n## Scoring\n\n- `one`: 100 points\n  - `n ≠ 3`\n"),
        "{appended}"
    );
    assert_eq!(shown["samples"][1]["output"], "7\n");
    desk.run("show")
        .says("\\times")
        .says("- Time: 3 s")
        .says("Output 2:\n\n```\n7\n```");

    desk.write("right.c", "no program");
    desk.run("show")
        .exits(0)
        .says("warning")
        .says("Output 1")
        .never_says("Output 2");
}

#[test]
fn verify_warns_of_a_template_and_of_a_mistyped_placeholder() {
    let desk = desk("Print 7.\n\n{{constraint}}\n");
    let template = "still the template's";
    desk.run("verify")
        .exits(0)
        .says("did you mean `{{constraints}}`")
        .never_says(template);
    desk.run("new fresh").exits(0);
    let fresh = desk.read("fresh/statement.md");
    for text in [&fresh, &fresh.replace(", and ", ",\r\nand ")] {
        desk.write("statement.md", text)
            .run("verify")
            .exits(0)
            .says(template);
    }
}
