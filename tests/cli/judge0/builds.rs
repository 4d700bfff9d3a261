//! Compilers, their options, and the builds that a submitter steers.

use serde_json::{Value, json};

use super::{C, EXECUTABLE, Judge0, PROJECT, Shown, base64, zip};
use crate::served::Served;

impl Judge0 {
    #[track_caller]
    fn project(&self, files: &[(&str, &str)]) -> Shown {
        self.run(
            PROJECT,
            "",
            json!({"additional_files": zip(files), "stdin": "in"}),
        )
    }
}

#[test]
fn the_compiler_is_quoted_and_gets_only_the_submitters_flags() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let flags = "#include <stdio.h>\n#warning careful\nint main(void) {\n\
        #if defined ONLINE_JUDGE || defined __OPTIMIZE__\nputs(\"flags\");\n#endif\n\
        puts(fopen(\"main.c\", \"r\") ? \"here\" : \"gone\"); }";
    judge
        .run(C, flags, json!({}))
        .prints("here\n")
        .says("compile_output", "main.c:2:2: warning: #warning careful");
    judge
        .run(C, flags, json!({"compiler_options": "-O2"}))
        .prints("flags\nhere\n");
    (judge
        .run(C, flags, json!({"compiler_options": "-Werror"}))
        .is(6))
    .says("compile_output", "error: #warning")
    .has("time", Value::Null);
    judge
        .run(C, flags, json!({"compiler_options": "--no-such"}))
        .is(6)
        .says("compile_output", "--no-such");
    judge
        .run(C, flags, json!({"compiler_options": "-c"}))
        .is(14);

    let root = "#include <math.h>\nint main(int n, char **w) { return cbrt(n) != 1; }";
    judge
        .run(C, root, json!({}))
        .is(6)
        .says("compile_output", "cbrt");
    judge.run(C, root, json!({"compiler_options": "-lm"})).is(3);

    let many: String = (0..300).map(|n| format!("#error number {n}\n")).collect();
    judge
        .run(C, &many, json!({}))
        .is(6)
        .says("compile_output", "error: #error number 150");
}

#[test]
fn a_zips_sources_are_compiled_only_if_the_options_name_them() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let source = "#include \"lib/f.h\"\nint main(void) { return f(); }";
    let files = |code| zip(&[("lib/f.h", "int f(void);"), ("lib/f.c", code)]);
    judge
        .run(C, source, json!({"additional_files": files("")}))
        .is(6);
    for (code, exit) in [
        ("int f(void) { return 5; }", 5),
        ("int f(void) { return 6; }", 6),
    ] {
        let more = json!({"additional_files": files(code), "compiler_options": "lib/*.c"});
        judge.run(C, source, more).has("exit_code", exit);
    }
}

#[test]
fn a_project_is_built_and_run_by_its_scripts() {
    let Some(judge) = Judge0::start(&["bash", "gcc", "python3"]) else {
        return;
    };
    let project = judge.project(&[
        ("src/tool.c", "int main(void) { return 0; }"),
        (
            "compile",
            "mkdir bin && gcc src/tool.c -o bin/tool && bin/tool && echo built | tee log",
        ),
        (
            "run",
            "chmod +x sub.sh && bin/tool && ./sub.sh && echo ran >> log && cat log",
        ),
        ("sub.sh", "#!/bin/bash\npython3 -c 'print(input())'"),
    ]);
    project
        .prints("in\nbuilt\nran\n")
        .has("compile_output", "built\n");
    judge
        .project(&[(
            "run",
            "echo 'int main(){}' > a.c && gcc a.c && ./a.out && cat",
        )])
        .prints("in");
    judge
        .project(&[("compile", "echo no >&2; exit 2"), ("run", "")])
        .is(6)
        .has("compile_output", "no\n");
}

#[test]
fn an_executable_runs_unless_it_is_for_another_machine() {
    let Some(judge) = Judge0::start(&["bash"]) else {
        return;
    };
    let run = |program: &[u8]| {
        let body = json!({"language_id": EXECUTABLE, "source_code": base64(program), "command_line_arguments": "hi"});
        Shown(
            judge
                .server
                .post(
                    "/submissions?wait=true&base64_encoded=true&fields=status_id,stdout",
                    &body,
                )
                .json(),
        )
    };
    let mut echo = std::fs::read("/bin/echo").unwrap();
    run(&echo).prints("aGkK\n");
    run(b"echo $1").prints("aGkK\n");
    echo[18] ^= 1;
    run(&echo).is(14);
}

#[test]
fn a_steered_build_learns_nothing_of_other_files_and_changes_none() {
    let Some(judge) = Judge0::start(&["bash", "gcc"]) else {
        return;
    };
    judge.desk.write("secret", "top".repeat(4115));
    let secret = judge.desk.path("secret");
    let before = secret.metadata().unwrap().permissions();
    let pry = format!(
        "f={}; stat -c %s $f; head -c 9 $f; chmod 777 $f; echo pried",
        secret.display()
    );
    let files = zip(&[("pry", &pry)]);
    let wrapped = json!({"additional_files": files, "compiler_options": "-wrapper /bin/bash,pry"});
    let included = json!({"compiler_options": format!("-include {0} @{0}", secret.display())});
    let in_script = judge
        .project(&[("compile", &pry), ("run", &pry)])
        .prints("pried\n")
        .says("compile_output", "pried");
    let in_options = [wrapped, included].map(|more| judge.run(C, "int main(void) {}", more).is(6));
    for shown in in_options.iter().chain([&in_script]) {
        let said = shown.text("compile_output");
        assert!(
            !said.contains("12345") && !said.contains("toptop"),
            "{said}"
        );
    }
    assert_eq!(secret.metadata().unwrap().permissions(), before);

    // The engine's record of what a build read would change with the file.
    let list = format!("echo {} | tee a.d > .headers", secret.display());
    let find_notes = "ls -A $(dirname $(readlink tool))";
    let project = judge.project(&[
        ("compile", &list),
        ("run", find_notes),
        ("tool", "#!/bin/sh"),
    ]);
    project.prints("a.d\ncompile\nrun\ntool\n");
}

#[test]
fn options_cannot_pose_as_files() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let source = "int main(void) {\n#ifdef A\nreturn 1;\n#endif\n}";
    let posing = json!({"compiler_options": "-g", "additional_files": zip(&[("-DA", "-DB")])});
    judge.run(C, source, posing).is(3);
    judge
        .run(C, source, json!({"compiler_options": "-g -DA -DB"}))
        .is(11);
}

#[test]
fn a_broken_toolchain_is_an_internal_error_and_a_missing_one_is_refused() {
    let start = |desk: &crate::harness::Desk| {
        let table = "[c]\ncompile = [\"{tool}\", \"--broken\"]\n[python]\nrun = [\"{program}\", \"--broken\"]\n\
                     [go]\ntool = \"no-such-go\"";
        desk.write("languages.toml", table);
        let mut command = Served::command(desk, "--database queue.db");
        command.env("HIDESEEK_LANGUAGES", desk.path("languages.toml"));
        Served::of(command)
    };
    let Some(judge) = Judge0::with(&["gcc", "python3"], start) else {
        return;
    };
    for more in [json!({}), json!({"compiler_options": "-O2"})] {
        judge
            .run(C, "int main(void) {}", more)
            .is(13)
            .says("message", "--broken");
    }
    judge
        .run(super::PYTHON, "pass", json!({}))
        .is(13)
        .says("message", "--broken");
    let go = json!({"language_id": 60, "source_code": "package main"});
    judge
        .server
        .post("/submissions", &go)
        .is(422)
        .says("not installed");
    judge
        .server
        .get("/languages")
        .says("Python (3)")
        .never_says("Go (");
    judge.server.get("/languages/60").is(404);
}
