//! `POST /grade`, and who may call the server.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::docs::blocks;
use crate::durability::can_serve;
use crate::harness::{Desk, Outcome, REPOSITORY};
use crate::served::Served;

const DOUBLE: &str = "print(2 * int(input()))";
const SPEC: &str = r#"
title = "Twice"
reference = "double.py"
[limits]
time = "20s"
[[samples]]
input = "1"
output = "2"
[[cases]]
name = "the-secret-name"
input = "987654321"
"#;

fn own(source: &str) -> Value {
    json!({"language": "python", "source": source, "time": "20s", "tests": [
        {"input": "1\n", "output": "2\n"}, {"input": "3\r\n", "output": "6"},
    ]})
}

fn with(mut request: Value, changes: Value) -> Value {
    request
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    request
}

fn contest() -> Desk {
    let desk = Desk::new();
    for id in ["twice", "again"] {
        desk.write(&format!("contest/{id}/problem.toml"), SPEC);
        desk.write(&format!("contest/{id}/double.py"), DOUBLE);
    }
    desk
}

#[test]
fn a_served_problem_is_graded_as_by_grade_and_keeps_its_secrets() {
    if !can_serve() {
        return;
    }
    let desk = contest();
    let served = Served::start(&desk, "contest");
    let leak = "import sys\nn = int(input())\nprint(n, file=sys.stderr)\nprint(2 if n == 1 else n)\nassert n == 1, n";
    for (source, verdict) in [
        (DOUBLE, "AC"),
        ("print(3)", "WA"),
        (leak, "RE"),
        ("def", "CE"),
    ] {
        let request =
            json!({"id": [7], "language": "python", "source": source, "problem": "twice"});
        let reply = served.post("/grade", &request).is(200);
        let mut result = reply
            .never_says("98765")
            .never_says("secret")
            .never_says("1975308642")
            .json();
        assert_eq!(
            (&result["verdict"], &result["id"]),
            (&json!(verdict), &json!([7]))
        );
        desk.write("main.py", source);
        let mut graded = desk
            .run("grade contest/twice main.py --format json --reveal samples")
            .json()["results"][0]
            .take();
        for result in [&mut result, &mut graded] {
            result
                .as_object_mut()
                .unwrap()
                .retain(|key, _| !["id", "file"].contains(&key.as_str()));
            for test in result["tests"].as_array_mut().unwrap() {
                test.as_object_mut()
                    .unwrap()
                    .retain(|key, _| !key.ends_with("_ms") && key != "memory_kib");
            }
        }
        assert_eq!(result, graded);
    }
    let request = json!({"language": "python", "source": DOUBLE, "problem": "again"});
    served.post("/grade", &request).is(200).says("\"AC\"");
    for (change, said) in [
        (json!({"time": "30s"}), "cannot change the `time`"),
        (
            json!({"checker": "contains"}),
            "cannot change the `checker`",
        ),
        (json!({"problem": "17071"}), "this server has again, twice"),
        (json!({"problem": "contest/twice"}), "there is no problem"),
    ] {
        served
            .post("/grade", &with(request.clone(), change))
            .is(422)
            .says(said);
    }
}

#[test]
fn no_hint_spells_out_a_hidden_test() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    desk.write("hidden/1.in", "731942")
        .write("hidden/1.out", "1");
    let served = Served::start(&desk, "hidden");
    for source in [
        "open('x.' + input(), 'w')",
        "open(input() + '.out', 'w')",
        "open('x.' + input())",
        "__import__('x' + input())",
    ] {
        let request = json!({"language": "python", "source": source, "problem": "hidden"});
        served
            .post("/grade", &request)
            .is(200)
            .says("hidden test 1")
            .never_says("731942");
    }
}

#[test]
fn own_tests_take_checkers_interactors_groups_and_functions() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = Served::start(&desk, "");
    let grade = |source, changes| {
        served
            .post("/grade", &with(own(source), changes))
            .is(200)
            .json()
    };
    let wrong = grade("print(2)", json!({}));
    assert_eq!(
        (&wrong["verdict"], &wrong["tests"][1]["input"]),
        (&json!("WA"), &json!("3"))
    );
    assert_eq!(
        grade(
            "print(2.0000001 * int(input()))",
            json!({"checker": "float=1e-5"})
        )["verdict"],
        "AC"
    );
    assert_eq!(
        grade("def f(n): return 2 * n", json!({"function": "f"}))["verdict"],
        "AC"
    );
    assert_eq!(
        grade("print(0)", json!({"fail_fast": true}))["tests"][1]["verdict"],
        Value::Null
    );

    let program = |source| json!({"language": "python", "source": source});
    let even = program("import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)");
    assert_eq!(grade("print(8)", json!({"checker": even}))["verdict"], "AC");
    assert_eq!(grade("print(7)", json!({"checker": even}))["verdict"], "WA");
    let broken = grade(DOUBLE, json!({"checker": program("def")}));
    assert_eq!(
        (&broken["verdict"], &broken["score"]),
        (&json!("JE"), &Value::Null)
    );

    let asker = program(
        "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != 2 * n)",
    );
    let talk = json!({"interactor": asker, "tests": [{"input": "21"}]});
    assert_eq!(grade(DOUBLE, talk.clone())["verdict"], "AC");
    assert_eq!(grade("print(1)", talk)["verdict"], "WA");

    let groups = json!({
        "groups": [{"name": "small", "points": 30}, {"name": "large", "points": 70}],
        "tests": [{"input": "1", "output": "2", "group": "small"}, {"input": "9", "output": "18", "group": "large"}],
    });
    assert_eq!(grade("print(2)", groups)["score"], 30);
}

#[test]
fn a_bad_request_is_told_its_fault() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "languages.toml",
        "[absent]\nlike = 'shell'\ntool = 'no-such-tool'\n",
    );
    let served = Served::start(&desk, "--languages languages.toml");
    for (change, said) in [
        (json!({"time": 2}), "has no unit"),
        (json!({"time": "2h"}), "at most 60 s"),
        (json!({"memory": "64GB"}), "at most 2048 MB"),
        (json!({"timeout": "2s"}), "unknown field `timeout`"),
        (json!({"language": "cobol"}), "unknown language"),
        (
            json!({"language": "executable"}),
            "no language that a source",
        ),
        (json!({"language": "absent"}), "no-such-tool"),
        (
            json!({"checker": {"language": "absent", "source": ""}}),
            "no-such-tool",
        ),
        (json!({"checker": "/bin/true"}), "give lines, tokens"),
        (json!({"problem": "1697"}), "either `problem` or `tests`"),
        (json!({"tests": []}), "1 to 10000"),
        (
            json!({"tests": vec![json!({"input": "", "output": ""}); 10_001]}),
            "1 to 10000",
        ),
        (json!({"tests": [{"input": "1"}]}), "no `output`"),
        (
            json!({"tests": [{"input": 1, "output": "2"}]}),
            "tests[0].input",
        ),
        (
            json!({"groups": [{"name": "a", "points": 1}]}),
            "needs a test",
        ),
        (json!({"language": "shell", "function": "f"}), "Python"),
    ] {
        let request = with(with(own(DOUBLE), json!({"id": "mine"})), change);
        assert_eq!(
            served.post("/grade", &request).is(422).says(said).json()["id"],
            "mine"
        );
    }
    served
        .send("POST", "/grade", &[], b"{")
        .is(422)
        .says("error");
    served
        .send("POST", "/grade", &[], &vec![b' '; 65 << 20])
        .is(413)
        .says("64 MB");
    for token in ["nonsense", "3f2504e0-4f89-41d3-9a0c-0305e82c3301"] {
        served.get(&format!("/grade/{token}")).is(404);
    }
}

#[test]
fn foreign_sites_and_callers_without_the_token_are_turned_away() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    desk.run("serve --listen 0.0.0.0:0")
        .exits(2)
        .says("HIDESEEK_TOKEN");
    Outcome::of(Served::command(&desk, "").env("HIDESEEK_TOKEN", ""))
        .exits(2)
        .says("empty");
    let mut command = Served::command(&desk, "--allow-origin https://friend.example");
    command.env("HIDESEEK_TOKEN", "first second");
    let served = Served::of(command);
    let body = own(DOUBLE).to_string();
    let post = |path, headers: &[(&str, &str)]| served.send("POST", path, headers, body.as_bytes());
    let token = ("X-Auth-Token", "second");
    post("/grade", &[]).is(401);
    post("/grade", &[("X-Auth-Token", "firs")]).is(401);
    post("/grade?X-Auth-Token=first", &[]).is(200);
    post(
        "/grade",
        &[token, ("Origin", &format!("http://{}", served.address))],
    )
    .is(200);
    for foreign in [
        ("Host", "other.example"),
        ("Origin", "https://other.example"),
        ("Origin", "null"),
    ] {
        post("/grade", &[token, foreign])
            .is(403)
            .says("--allow-origin");
        served.send("GET", "/", &[foreign], b"").is(403);
    }
    let friend = ("Origin", "https://friend.example");
    let asked = served.send(
        "OPTIONS",
        "/grade",
        &[friend, ("Access-Control-Request-Headers", "x-auth-token")],
        b"",
    );
    assert_eq!(
        asked.is(204).headers["access-control-allow-headers"],
        "x-auth-token"
    );
    assert_eq!(
        post("/grade", &[token, friend]).is(200).headers["access-control-allow-origin"],
        friend.1
    );
}

#[test]
fn no_program_reads_the_database_a_token_or_a_problem() {
    if !can_serve() {
        return;
    }
    let desk = contest();
    let mut command = Served::command(&desk, "contest --database data/serve.db --sandbox off");
    command.env("HIDESEEK_TOKEN", "the-token");
    let served = Served::of(command);
    let id = served.running.id();
    let paths = [
        "data/serve.db",
        "data/serve.db-wal",
        "contest/twice/problem.toml",
    ]
    .map(|it| desk.path(it));
    assert!(paths.iter().all(|path| path.exists()));
    let source = format!(
        "import os\nfor path in {paths:?} + ['/proc/{id}/environ', '/proc/{id}/cmdline']:\n    \
         try: open(path, 'rb').read(1); print('read', path)\n    except OSError: print('refused')\n\
         print('the-token' in str(os.environ), len(os.listdir('/proc/self/fd')))"
    );
    let request = with(
        own(&source),
        json!({"tests": [{"input": "", "output": "refused\n".repeat(5) + "False 4"}]}),
    );
    let result = served
        .post("/grade?X-Auth-Token=the-token", &request)
        .is(200)
        .json();
    assert_eq!(
        (&result["verdict"], &result["isolation"]),
        (&json!("AC"), &json!("full")),
        "{result}"
    );
    let mode = std::os::unix::fs::MetadataExt::mode(&paths[1].metadata().unwrap());
    assert_eq!(mode & 0o077, 0);
}

#[test]
fn clients_that_stall_make_way_for_one_that_does_not() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    // Half of these descriptors are for connections.
    let mut command = desk.program("sh");
    command.args([
        "-c",
        "ulimit -n 400 && exec \"$0\" serve --listen 127.0.0.1:0",
        crate::harness::BINARY,
    ]);
    let served = Served::of(command);
    let stall = |n| {
        let mut stream = TcpStream::connect(&served.address).unwrap();
        let head = "POST /grade HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n{";
        stream
            .write_all(&head.as_bytes()[..if n % 2 == 0 { head.len() } else { 9 }])
            .unwrap();
        stream
    };
    let mut stalled = Vec::from_iter((0..300).map(stall));
    served.post("/grade", &own(DOUBLE)).is(200).says("\"AC\"");
    assert_eq!(stalled[1].read(&mut [0; 16]).unwrap_or(0), 0);

    // Those that wait for the server keep their places, and the rest are refused or cut off.
    let body = crate::durability::doubling(1, 100.0).to_string();
    let wait = |_| {
        let mut stream = TcpStream::connect(&served.address).unwrap();
        let _ = write!(
            stream,
            "POST /grade HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.set_nonblocking(true).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(2));
        stream
    };
    let waiting = Vec::from_iter((0..300).map(wait));
    let is_open = |stream: &&TcpStream| {
        stream
            .peek(&mut [0])
            .is_err_and(|it| it.kind() == std::io::ErrorKind::WouldBlock)
    };
    crate::rows::eventually("the refusals", || {
        waiting.iter().filter(is_open).count() <= 200
    });
}

#[test]
fn the_requests_in_the_manual_are_graded() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = Served::start(&desk, &format!("{REPOSITORY}/problems/17071"));
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/serve.md")).unwrap();
    let requests = blocks(&page)
        .into_iter()
        .filter_map(|(info, lines)| match info {
            "json" => Some(lines.concat()),
            _ => Some(
                lines[0]
                    .strip_prefix("curl localhost:2358/grade -d ")?
                    .trim_matches('\'')
                    .into(),
            ),
        });
    let verdict = |body: String| {
        served
            .send("POST", "/grade", &[], body.as_bytes())
            .is(200)
            .json()["verdict"]
            .take()
    };
    assert_eq!(Vec::from_iter(requests.map(verdict)), ["AC", "WA", "AC"]);
}
