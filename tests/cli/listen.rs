//! `listen`, with a listener of each test's own on a free loopback port.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{Desk, Running};

const FROM_EXTENSION: &str =
    "Host: localhost\r\nOrigin: moz-extension://1\r\nContent-Type: application/json";

struct Listener {
    running: Running,
    port: u16,
}

impl Listener {
    fn start(desk: &Desk) -> Self {
        let running = Running::start(desk.command("listen in --port 0"));
        let said = running.until("listening");
        let port = said
            .split_once("127.0.0.1:")
            .unwrap()
            .1
            .split(';')
            .next()
            .unwrap();
        Self {
            port: port.parse().unwrap(),
            running,
        }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Returns the status code.
    fn send(&self, headers: &str, length: usize, body: &str) -> u16 {
        let mut stream = self.connect();
        write!(
            stream,
            "POST / HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, task: &Value) -> u16 {
        let body = task.to_string();
        self.send(FROM_EXTENSION, body.len(), &body)
    }
}

fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": url, "timeLimit": 2500, "memoryLimit": 256,
        "tests": [{"input": "21\n\"\"\"\\\n", "output": "42\r\n"}],
        "input": {"type": "file", "fileName": "cow.in"}, "output": {"type": "stdout"},
        "batch": {"id": "b", "size": 2},
    })
}

#[test]
fn a_contest_can_be_graded_at_once_and_is_never_overwritten() {
    let desk = Desk::new();
    let listener = Listener::start(&desk);
    let _idle = listener.connect();
    let mut interactive = task("../../B. Guess", "b");
    interactive["interactive"] = true.into();
    assert_eq!(listener.post(&task("A. Twice", "a")), 200);
    assert_eq!(listener.post(&interactive), 200);
    let said = listener
        .running
        .until("Round 1: all 2 problems have arrived");
    assert!(
        said.contains("hideseek grade in/a-twice main.cpp") && said.contains("interactive"),
        "{said}"
    );

    let program = r#"#include <stdio.h>
int main(void) { int n; fscanf(fopen("cow.in", "r"), "%d", &n); printf("%d\n", 2 * n); }"#;
    desk.write("in/a-twice/main.c", program);
    let report = desk
        .run("grade in/a-twice in/a-twice/main.c --format json")
        .exits(0)
        .json();
    assert_eq!(
        report["results"][0]["limits"],
        json!({"time_ms": 2500, "memory_kib": 256 << 10})
    );
    desk.run("grade in/b-guess in/a-twice/main.c")
        .exits(2)
        .says("no tests");

    let edited = desk.read("in/a-twice/problem.toml") + "# mine\n";
    desk.write("in/a-twice/problem.toml", &edited);
    listener.post(&task("A. Twice", "a"));
    listener.running.until("already in in/a-twice,");
    listener.post(&task("A. Twice", "another"));
    listener.running.until("1 sample in in/a-twice-2");
    assert_eq!(desk.read("in/a-twice/problem.toml"), edited);
}

#[test]
fn web_pages_and_bad_requests_are_refused_and_write_nothing() {
    let desk = Desk::new();
    let listener = Listener::start(&desk);
    let body = task("A", "a").to_string();
    for (old, new, status) in [
        ("moz-extension://1", "https://page.example", 403),
        ("moz-extension://1", "null", 403),
        ("localhost", "page.example", 403),
        ("application/json", "text/plain", 415),
    ] {
        assert_eq!(
            listener.send(&FROM_EXTENSION.replace(old, new), body.len(), &body),
            status,
            "{new}"
        );
    }
    assert_eq!(listener.send(FROM_EXTENSION, 3 << 20, ""), 413);
    assert_eq!(listener.post(&json!({"name": "A"})), 400);
    let mut outside = task("A", "a");
    outside["input"]["fileName"] = "../cow.in".into();
    assert_eq!(listener.post(&outside), 400);
    assert_eq!(desk.path("in").read_dir().unwrap().count(), 0);
    desk.run(&format!("listen --port {}", listener.port))
        .exits(2)
        .says("--port");
}
