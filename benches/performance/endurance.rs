//! What one engine holds after many requests.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hideseek::{
    Engine, EngineOptions, Events, GradeRequest, Problem, ReadyProblem, Request, Reuse, Test,
    Verdict,
};

use crate::measure::{Bench, held, row};

const CLIENTS: usize = 8;

/// Most requests repeat a source, some bring a new one, some do not compile, and some are cancelled.
fn serve(engine: &Arc<Engine>, number: usize) {
    let test = Test {
        name: "only".into(),
        // Large enough to be kept on disk.
        input: format!("{number:5000}\r\n").into_bytes().into(),
        answer: format!("{}\n", number + 1).into_bytes().into(),
        ..Test::default()
    };
    let mut problem = Problem::in_memory(vec![test]);
    problem.limits = problem.limits.with_time(Duration::from_secs(5));
    let adds = "int scanf(const char *, ...), printf(const char *, ...);\n\
        int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + 1); }";
    let (language, text, expected) = match number % 100 {
        0..5 => ("shell", format!("read n; echo {}", number + 1), Verdict::Ac),
        5 => ("shell", format!("fi {number}"), Verdict::Ce),
        6..16 => ("c", adds.replace("n + 1", "n"), Verdict::Wa),
        _ => ("c", adds.into(), Verdict::Ac),
    };
    let asked = serde_json::json!({"language": language, "source": text, "problem": ""});
    let asked = GradeRequest::parse(asked.to_string().as_bytes()).unwrap();
    let request = Request::new(engine, Reuse::default(), Events::ignored()).unwrap();
    let verdict = std::thread::scope(|scope| {
        if number % 50 == 49 {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_micros(number as u64 % 7 * 1000));
                request.cancel();
            });
        }
        let grade = || ReadyProblem::new(&request, problem)?.grade(&request, &asked);
        request.install(grade).ok()?.verdict
    });
    assert!(verdict == Some(expected) || (verdict.is_none() && request.is_cancelled()));
}

pub fn many_requests(bench: &Bench) {
    let (cache, temporary) = (bench.path("cache"), bench.path("temporary"));
    fs::create_dir_all(&temporary).unwrap();
    // SAFETY: no other thread is at work between two parts of the benchmark.
    unsafe { std::env::set_var("TMPDIR", &temporary) };
    let options = EngineOptions {
        binary: Path::new(env!("CARGO_BIN_EXE_hideseek")),
        cache: Some(&cache),
        ..EngineOptions::default()
    };
    let engine = Engine::new(&options, &Events::ignored()).unwrap();
    let [early, late] = [0..5_000, 5_000..50_000].map(|numbers| {
        let next = AtomicUsize::new(numbers.start);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|it| numbers.contains(it));
        std::thread::scope(|scope| {
            for _ in 0..CLIENTS {
                scope.spawn(|| std::iter::from_fn(take).for_each(|it| serve(&engine, it)));
            }
        });
        held(std::process::id(), &temporary)
    });
    row(
        "One engine after 5,000 requests, and after 50,000",
        "flat",
        &format!("{early}; {late}"),
    );
}
