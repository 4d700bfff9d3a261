//! One engine serves many requests at once, and none of them can spoil another.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hideseek::{
    Engine, EngineOptions, Events, GradeRequest, Problem, ReadyProblem, Request, Reuse, Test,
    Verdict,
};

use crate::descendants::named;
use crate::harness::{BINARY, Desk, have_isolation};
use crate::rows::eventually;

/// Its compiler waits as long as the source's first line says, under a name that the test can see.
const LANGUAGES: &str = r##"
[slow]
like = "shell"
extensions = ["slow"]
compile = ["{tool}", "-c", 'read _ name seconds <"$0"; cp /bin/sleep "$name" && "./$name" "$seconds"', "{main}"]
hello = "# greeting 0\necho hello\n"
"##;

fn engine(desk: &Desk, workers: usize) -> Arc<Engine> {
    desk.write("languages.toml", LANGUAGES);
    let (cache, languages) = (desk.path("cache"), desk.path("languages.toml"));
    let options = EngineOptions {
        binary: Path::new(BINARY),
        workers,
        cache: Some(&cache),
        languages: Some(&languages),
        ..EngineOptions::default()
    };
    Engine::new(&options, &Events::ignored()).unwrap()
}

fn request(engine: &Arc<Engine>) -> Request {
    Request::new(engine, Reuse::default(), Events::ignored()).unwrap()
}

/// The verdict on doubling the numbers up to 5. There is none if the request is cancelled or refused.
fn verdict(request: &Request, language: &str, text: &str) -> Option<Verdict> {
    let test = |n: u32| Test {
        name: n.to_string(),
        input: format!("{n}\n").into_bytes().into(),
        answer: format!("{}\n", 2 * n).into_bytes().into(),
        ..Test::default()
    };
    let mut problem = Problem::in_memory((1..=5).map(test).collect());
    problem.limits = problem.limits.with_time(Duration::from_secs(100));
    let asked = serde_json::json!({"language": language, "source": text, "problem": ""});
    let asked = GradeRequest::parse(asked.to_string().as_bytes()).unwrap();
    let graded = request.install(|| ReadyProblem::new(request, problem)?.grade(request, &asked));
    graded.ok()?.verdict
}

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>\n\
         int main(void) {{ int n; scanf(\"%d\", &n); {body}; }}"
    )
}

fn wait_for(name: &str) {
    eventually(name, || !named(std::process::id(), name).is_empty());
}

#[test]
fn cancelling_some_requests_changes_no_verdict_of_the_others() {
    if !have_isolation() {
        return;
    }
    let desk = Desk::new();
    let engine = engine(&desk, 8);
    let kinds = [
        ("printf(\"%d\", 2 * n)", Verdict::Ac),
        ("printf(\"%d\", n + 2)", Verdict::Wa),
        ("return n == 4 || printf(\"%d\", 2 * n) < 0", Verdict::Re),
        ("oops", Verdict::Ce),
    ];
    let doomed = [
        ("slow", "# in-mid-compile 100".to_owned(), "in-mid-compile"),
        (
            "c",
            c("prctl(PR_SET_NAME, \"in-mid-run\"); sleep(100)"),
            "in-mid-run",
        ),
    ];
    let requests = [(); 2].map(|()| request(&engine));
    std::thread::scope(|scope| {
        let mut cancelled = Vec::new();
        for ((language, text, name), request) in doomed.iter().zip(&requests) {
            cancelled.push(scope.spawn(|| verdict(request, language, text)));
            wait_for(name);
        }
        let grade = |(body, expected): &(&str, Verdict)| {
            assert_eq!(verdict(&request(&engine), "c", &c(body)), Some(*expected));
        };
        let mut others: Vec<_> = (kinds.iter().cycle().take(32))
            .map(|kind| scope.spawn(move || grade(kind)))
            .collect();
        others.swap_remove(0).join().unwrap();
        requests.iter().for_each(Request::cancel);
        for thread in cancelled {
            assert_eq!(thread.join().unwrap(), None);
        }
        kinds.iter().for_each(grade);
    });
    for (.., name) in doomed {
        assert_eq!(named(std::process::id(), name), []);
    }
}

#[test]
fn equal_sources_are_built_once_and_a_cancelled_build_is_taken_over() {
    if !have_isolation() {
        return;
    }
    let desk = Desk::new();
    let engine = engine(&desk, 8);
    let text = "# shared-build 2\nread n; echo $((2 * n))";
    let first = request(&engine);
    let mut compilers = std::collections::HashSet::new();
    std::thread::scope(|scope| {
        let grade = || verdict(&request(&engine), "slow", text);
        scope.spawn(|| verdict(&first, "slow", text));
        wait_for("shared-build");
        let others = [(); 6].map(|()| scope.spawn(grade));
        first.cancel();
        eventually("the others end", || {
            compilers.extend(named(std::process::id(), "shared-build"));
            others.iter().all(|thread| thread.is_finished())
        });
        assert_eq!(others.map(|it| it.join().unwrap()), [Some(Verdict::Ac); 6]);
    });
    assert!(compilers.len() <= 2, "{compilers:?}");
}

#[test]
fn a_fault_of_one_request_is_not_remembered_for_the_next() {
    if !have_isolation() {
        return;
    }
    let desk = Desk::new();
    let tool = desk.path("bin/late");
    let table = format!("[late]\nextensions = ['late']\ntool = {tool:?}\nrun = ['{{tool}}']");
    desk.write("late.toml", table);
    let (cache, languages) = (desk.path("cache"), desk.path("late.toml"));
    let options = EngineOptions {
        binary: Path::new(BINARY),
        cache: Some(&cache),
        languages: Some(&languages),
        ..EngineOptions::default()
    };
    let engine = Engine::new(&options, &Events::ignored()).unwrap();
    assert_eq!(verdict(&request(&engine), "late", ""), None);
    for (factor, expected) in [(3, Verdict::Wa), (2, Verdict::Ac)] {
        desk.write("bin/late.c", c(&format!("printf(\"%d\", {factor} * n)")));
        crate::rows::gcc(&desk, "-static -o bin/late bin/late.c");
        assert_eq!(verdict(&request(&engine), "late", ""), Some(expected));
    }
}
