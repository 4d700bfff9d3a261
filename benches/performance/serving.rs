//! The server on loopback, against `grade` and against isolate as Judge0 runs it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::{Bench, held, in_turns, on_path, peak_of, row, succeed};

const SUM: &str = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";
const BATCH: usize = 20;
const CLIENTS: usize = 64;

struct Server {
    process: Child,
    address: String,
}

impl Server {
    /// With an empty cache and an empty database.
    fn start(bench: &Bench) -> Self {
        for folder in ["cache", "served"] {
            let _ = fs::remove_dir_all(bench.path(folder));
        }
        fs::create_dir_all(bench.path("served/temporary")).unwrap();
        let mut command = bench.hideseek("serve --listen 127.0.0.1:0 --database served/serve.db");
        let mut process = command
            .env("TMPDIR", bench.path("served/temporary"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let address = lines
            .find_map(|line| Some(line.split_once("http://")?.1.split('/').next()?.to_owned()));
        Self {
            process,
            address: address.unwrap(),
        }
    }

    /// Posts them in batches, then polls each batch until it is done, and returns their statuses.
    fn judge(&self, agent: &ureq::Agent, submissions: &[Value]) -> Vec<u64> {
        let route = format!("http://{}/submissions/batch", self.address);
        let json = |sent: Result<ureq::http::Response<ureq::Body>, _>| -> Value {
            serde_json::from_reader(BufReader::new(sent.unwrap().into_body().into_reader()))
                .unwrap()
        };
        let post = |batch: &[Value]| {
            let body = json!({"submissions": batch}).to_string();
            let tokens = json(
                agent
                    .post(&route)
                    .content_type("application/json")
                    .send(body),
            );
            Vec::from_iter(
                tokens
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it["token"].as_str().unwrap()),
            )
            .join(",")
        };
        let poll = |tokens: String| loop {
            let results = json(agent.get(format!("{route}?tokens={tokens}")).call());
            let status = |it: &Value| it["status"]["id"].as_u64().unwrap();
            let statuses = Vec::from_iter(
                results["submissions"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(status),
            );
            if statuses.iter().all(|&status| status > 2) {
                return statuses;
            }
            std::thread::sleep(Duration::from_millis(100));
        };
        Vec::from_iter(submissions.chunks(BATCH).map(post))
            .into_iter()
            .flat_map(poll)
            .collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let id = rustix::process::Pid::from_child(&self.process);
        rustix::process::kill_process(id, rustix::process::Signal::TERM).unwrap();
        self.process.wait().unwrap();
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

fn sum_of(test: usize) -> Value {
    json!({"language_id": 54, "source_code": SUM, "stdin": format!("{test} 1\n"), "expected_output": format!("{}\n", test + 1)})
}

pub fn batch_routes(bench: &Bench) {
    bench.write("sum.cpp", SUM);
    for test in 0..1000 {
        bench.write(&format!("sums1000/{test}.in"), format!("{test} 1\n"));
        bench.write(&format!("sums1000/{test}.out"), format!("{}\n", test + 1));
    }
    let submissions = Vec::from_iter((0..1000).map(sum_of));
    let mut grade = || {
        let _ = fs::remove_dir_all(bench.path("cache"));
        succeed(&mut bench.hideseek("grade sums1000 sum.cpp"));
    };
    let mut serve = || {
        assert_eq!(
            Server::start(bench).judge(&agent(), &submissions),
            [3; 1000]
        )
    };
    let [graded, served] = in_turns(7, [&mut grade, &mut serve]);
    row(
        "1,000 tests of one C++ source through the batch routes, empty cache",
        "at most 2.5× the time of `grade`",
        &format!("{:.2}× ({served:.2} s)", served / graded),
    );
    if on_path("isolate") {
        row(
            "The same against isolate, with a new box and build for each test",
            "at least 30× as fast",
            &format!("{:.0}×", 10.0 * under_isolate(bench, 100) / served),
        );
    }
}

/// The seconds for this many tests, with a worker for each core.
fn under_isolate(bench: &Bench, tests: usize) -> f64 {
    let script = r#"set -e
        box=$(isolate -b "$1" --init)/box
        cp sum.cpp "sums1000/$2.in" "$box"
        isolate -b "$1" -s -p120 -t15 -E PATH=/usr/bin:/bin --run -- /usr/bin/g++ sum.cpp
        isolate -b "$1" -s -p60 -t5 -i "$2.in" --run -- ./a.out | cmp - "sums1000/$2.out"
        isolate -b "$1" --cleanup"#;
    bench.write("one-test.sh", script);
    let (next, started) = (&AtomicUsize::new(0), Instant::now());
    std::thread::scope(|scope| {
        for worker in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(move || {
                while let test = next.fetch_add(1, Ordering::Relaxed)
                    && test < tests
                {
                    succeed(
                        &mut bench.command("sh", &format!("one-test.sh {} {test}", 700 + worker)),
                    );
                }
            });
        }
    });
    started.elapsed().as_secs_f64()
}

/// Mostly a source that has been built, some wrong answers, some new sources and some that fail.
fn mixed(number: usize) -> (Value, u64) {
    let script = |source: String| json!({"language_id": 46, "source_code": source, "expected_output": number.to_string()});
    let mut sum = sum_of(number);
    match number % 100 {
        0..3 => (script(format!("echo {number}")), 3),
        3 => (script(format!("exit 1 # {number}")), 11),
        4..14 => {
            sum["expected_output"] = "0".into();
            (sum, 4)
        }
        _ => (sum, 3),
    }
}

pub fn many_clients(bench: &Bench) {
    let server = Server::start(bench);
    let wrong = AtomicUsize::new(0);
    let [early, late] = [0..10_000, 10_000..100_000].map(|numbers| {
        let next = AtomicUsize::new(numbers.start);
        let client = || {
            let agent = agent();
            while let first = next.fetch_add(BATCH, Ordering::Relaxed)
                && first < numbers.end
            {
                let (submissions, expected): (Vec<_>, Vec<_>) =
                    (first..first + BATCH).map(mixed).unzip();
                let statuses = server.judge(&agent, &submissions);
                wrong.fetch_add(
                    statuses
                        .iter()
                        .zip(&expected)
                        .filter(|(a, b)| a != b)
                        .count(),
                    Ordering::Relaxed,
                );
            }
        };
        std::thread::scope(|scope| (0..CLIENTS).for_each(|_| _ = scope.spawn(client)));
        // The connections take a moment to close.
        std::thread::sleep(Duration::from_secs(3));
        held(server.process.id(), &bench.path("served/temporary"))
    });
    let peak = peak_of(server.process.id()).unwrap();
    row(
        "The server after 10,000 submissions from 64 clients, and after 100,000",
        "no wrong result; flat; below 200 MB",
        &format!(
            "{} wrong; {early}; {late}; peak {peak:.0} MB",
            wrong.into_inner()
        ),
    );
}
