//! A folder of problems, or an assignment, under every command that takes several.

use serde_json::json;

use crate::harness::Desk;

/// Two problems. The second has only its spec and reference.
fn contest() -> Desk {
    let desk = Desk::new();
    for id in ["A-echo", "b"] {
        let spec = format!(
            "title = '<{id}>'\nreference = 'r.sh'\nchecker = 'words'\n[limits]\ntime = '2s'\n\
             [input]\nlayout = 'n'\nconstraints = ['1 <= n <= 2']\n[tests]\ncandidates = 0\n"
        );
        desk.write(&format!("cup/{id}/problem.toml"), spec)
            .write(&format!("cup/{id}/r.sh"), "read n; echo $n\n");
    }
    let more = "[[samples]]\ninput = '1'\n[[groups]]\nname = 'low'\npoints = 100\n\
        constraints = ['n != 77']\nabout = 'Any *small* $n$.'\n";
    desk.write(
        "cup/A-echo/problem.toml",
        desk.read("cup/A-echo/problem.toml") + more,
    )
    .write("cup/A-echo/statement.md", "Repeat $x^2$. ![](a.png)\n")
    .write("cup/A-echo/a.png", "picture")
    .write("cup/A-echo/submissions/accepted/a.sh", "read m; echo $m\n")
    .write("cup/A-echo/submissions/wrong_answer/w.sh", "echo 1\n");
    desk
}

#[test]
fn list_and_verify_say_what_each_problem_lacks() {
    let desk = contest();
    let lacks = |command: &str| {
        let report = desk
            .run(&format!("{command} cup --format json"))
            .exits(0)
            .json();
        json!([
            report["problems"][0]["lacks"],
            report["problems"][1]["lacks"]
        ])
    };
    let bare = ["statement", "sample", "second_solution", "wrong_solution"];
    let without_data = [&bare[..], &["test_data"]].concat();
    assert_eq!(lacks("list"), json!([["test_data"], without_data]));
    desk.run("gen cup")
        .exits(0)
        .says("A-echo: 2 tests")
        .says("b: 2 tests");
    assert_eq!(lacks("list"), json!([[], bare]));
    assert_eq!(lacks("verify"), json!([null, bare]));
    desk.write("cup/A-echo/submissions/accepted/a.sh", "echo 1\n");
    desk.run("verify cup")
        .exits(1)
        .says("FAILED  A-echo  accepted/a.sh\nok      b       lacks a statement, a sample,");
}

#[test]
fn a_broken_problem_does_not_stop_the_others() {
    let desk = contest();
    desk.write("cup/A-echo/problem.toml", "tilte = 'A'");
    for (command, done) in [
        ("list cup", "<b>"),
        ("gen cup", "b: 2 tests"),
        (
            "audit cup --mutants 0 --runs 1",
            "A-echo  not audited\nb       0 holes",
        ),
        ("export cup --to tests --out out", "b: 2 tests in out/b"),
    ] {
        desk.run(command).exits(2).says("tilte").says(done);
    }
    desk.run("export cup --to html --out booklet.html").exits(2);
    assert!(!desk.path("booklet.html").exists());
}

#[test]
fn a_folder_that_only_resembles_a_problem_is_named() {
    let desk = contest();
    desk.write("cup/c/Problem.toml", "")
        .write("cup/d/tests/1.in", "")
        .write("cup/notes/todo.txt", "");
    desk.run("list cup")
        .exits(0)
        .says("unless you name them: cup/c, cup/d\n");
}

#[test]
fn packages_get_names_that_the_format_allows() {
    let desk = contest();
    let report = desk.run("export cup --to icpc-legacy --out out --format json");
    assert_eq!(
        report.exits(0).never_says("a-z").json()["results"][0]["out"],
        "out/aecho"
    );
    assert!(desk.path("out/b/problem.yaml").is_file());
    desk.run("export cup --to icpc --out all.zip")
        .exits(2)
        .says("'all/{name}.zip'");
    desk.run("export cup --to icpc --out zips/{name}.zip")
        .exits(0)
        .says("zips/aecho.zip");
    desk.run("export cup/b --to icpc --out Echo-B.zip")
        .exits(0)
        .says("such as `echob`");
    desk.write("cup/a_echo/problem.toml", "");
    desk.run("export cup --to icpc --out again")
        .exits(2)
        .says("both be exported as `aecho`");
}

#[test]
fn the_booklet_holds_every_statement_and_replaces_only_itself() {
    let desk = contest();
    let command = "export cup --to html --out booklet.html";
    desk.run(command).exits(0).says("there is no statement.md");
    let page = desk.read("booklet.html");
    for part in [
        "<title>cup</title>",
        "<h1>&#60;A-echo&#62;</h1>",
        "<h1>&#60;b&#62;</h1>",
        "<msup><mi>x</mi><mn>2</mn></msup>",
        "data:image/png;base64,cGljdHVyZQ==",
        "Any <em>small</em>",
        "Time: 2 s",
        "Output 1",
    ] {
        assert!(page.contains(part), "no {part:?} in\n{page}");
    }
    assert!(!page.contains("n ≠ 77"));
    desk.run(command).exits(0);
    desk.write("booklet.html", page.replace("Repeat", "Say"));
    desk.run(command).exits(2).says("did not write");
}

#[test]
fn an_assignment_gives_its_title_order_names_and_limits() {
    let desk = contest();
    desk.write("loose/1.in", "1\n").write("loose/1.out", "1\n").write(
        "week/assignment.toml",
        "title = 'Week 1'\n[[problems]]\npath = '../cup/b'\nname = 'first'\ntime = '7s'\npoints = 30\n[[problems]]\npath = '../loose'\n",
    );
    let listed = desk.run("list week --format json").exits(0).json();
    assert_eq!(listed["problems"][0]["id"], "first");
    desk.run("gen week")
        .exits(0)
        .says("first: 2 tests")
        .says("loose: left out");
    desk.run("export week --to html --out week.html")
        .exits(0)
        .says("`points = 30` of the assignment");
    let page = desk.read("week.html");
    assert!(
        page.contains("<h1>Week 1</h1>") && page.contains("first · 7 s"),
        "{page}"
    );
}
