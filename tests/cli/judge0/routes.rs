//! What goes over the wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use serde_json::{Value, json};

use super::{C, Judge0, PROJECT, PYTHON, Shown, base64, zip};
use crate::served::Served;

const ECHO: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) >= 0;) putchar(c); }";
const UNKNOWN: &str = "00000000-0000-4000-8000-000000000000";

impl Judge0 {
    /// Asks until nothing in the answer is unfinished.
    fn poll(&self, path: &str) -> Value {
        for _ in 0..6000 {
            let reply = self.server.get(path).is(200);
            if !reply.text.contains("In Queue") && !reply.text.contains("Processing") {
                return reply.json();
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("{path} does not finish");
    }
}

fn keys(object: &Value) -> String {
    let mut keys = Vec::from_iter(object.as_object().unwrap().keys().cloned());
    keys.sort();
    keys.join(" ")
}

#[test]
fn a_token_leads_to_the_result_in_any_form() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let body = json!({"language_id": "50", "source_code": ECHO, "stdin": "é\0", "memory_limit": null, "other": []});
    let created = judge.server.post("/submissions/", &body).is(201).json();
    assert_eq!(keys(&created), "token");
    let path = format!("/submissions/{}", created["token"].as_str().unwrap());
    let usual = judge.poll(&path);
    assert_eq!(
        keys(&usual),
        "compile_output memory message status stderr stdout time token"
    );
    assert!(usual["memory"].is_u64() && usual["time"].as_str().unwrap().parse::<f64>().is_ok());
    Shown(usual)
        .has("stdout", "é\0")
        .has("status", json!({"id": 3, "description": "Accepted"}));

    let all = judge
        .server
        .get(&format!("{path}?fields=*&base64_encoded=true"))
        .json();
    assert_eq!(all.as_object().unwrap().len(), 35);
    assert_eq!(
        all["finished_at"].as_str().unwrap().len(),
        "2026-12-30T02:00:00.123Z".len()
    );
    (Shown(all)
        .has("stdin", "w6kA\n")
        .has("cpu_time_limit", "5.0"))
    .has("memory_limit", 128_000)
    .has("language", json!({"id": 50, "name": "C (GCC, C17)"}));
    assert_eq!(
        keys(
            &judge
                .server
                .get(&format!("{path}/?fields=stdin,status_id"))
                .json()
        ),
        "status_id stdin"
    );
    judge
        .server
        .get(&format!("{path}?fields=stdin,id"))
        .is(400)
        .says("invalid fields: [id]");
    judge.server.get(&format!("/submissions/{UNKNOWN}")).is(404);
    judge.server.get("/submissions/nonsense").is(404);

    let form = [("Content-Type", "application/x-www-form-urlencoded")];
    let send = |body: &str| {
        judge
            .server
            .send("POST", "/submissions?wait=true", &form, body.as_bytes())
    };
    let source: String = url::form_urlencoded::byte_serialize(ECHO.as_bytes()).collect();
    Shown(
        send(&format!("language_id=50&source_code={source}&stdin=a+%26"))
            .is(201)
            .json(),
    )
    .has("stdout", "a &");
    send(&format!("language_id=50&source_code={source}&stdin=%FF")).is(400);
    send("{\"language_id\":").is(400);
}

#[test]
fn output_that_is_no_text_needs_base64() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let source = "#include <stdio.h>\nint main(void) { putchar(255); }";
    let unshown = judge.run(C, source, json!({})).0;
    assert_eq!(keys(&unshown), "error token");
    let path = format!("/submissions/{}", unshown["token"].as_str().unwrap());
    judge.server.get(&path).is(400).says("base64_encoded=true");
    Shown(
        judge
            .server
            .get(&format!("{path}?base64_encoded=true"))
            .json(),
    )
    .has("stdout", "/w==\n");
    let body = json!({"language_id": C, "source_code": base64(ECHO), "stdin": "/w\n==", "expected_output": "/wo="});
    judge
        .server
        .post("/submissions?wait=true&base64_encoded=true", &body)
        .says("Accepted");
}

#[test]
fn a_batch_keeps_its_order_and_its_faults() {
    let Some(judge) = Judge0::start(&["gcc"]) else {
        return;
    };
    let post = |items: &[Value]| {
        judge
            .server
            .post("/submissions/batch", &json!({"submissions": items}))
    };
    let mut items = Vec::from_iter(
        (0..20).map(|n| json!({"language_id": C, "source_code": ECHO, "stdin": n, "expected_output": n / 2 * 2})),
    );
    items[5] = json!({"language_id": 1});
    let created = post(&items).is(201).json();
    assert_eq!(keys(&created[5]), "language_id source_code");
    let tokens = Vec::from_iter((0..20).map(|n| created[n]["token"].as_str().unwrap_or(UNKNOWN)));
    let shown = judge.poll(&format!("/submissions/batch?tokens={}", tokens.join(",")));
    for (n, shown) in shown["submissions"].as_array().unwrap().iter().enumerate() {
        let wanted = if n == 5 {
            json!([null, null])
        } else {
            json!([n.to_string(), 3 + n % 2])
        };
        assert_eq!(json!([shown["stdout"], shown["status"]["id"]]), wanted);
    }
    let by_header = judge.server.send(
        "GET",
        "/submissions/batch?fields=stdout",
        &[("tokens", tokens[2])],
        b"",
    );
    assert_eq!(by_header.json(), json!({"submissions": [{"stdout": "2"}]}));

    post(&[json!({}), json!(7)]).is(422);
    post(&[]).is(400);
    post(&[&items[..], &items[..1]].concat()).is(400);
    let crowded = post(&[json!({"stdin": vec![0; 10_000]})]).is(400).json();
    assert!(crowded.to_string().contains("more than 10000 values"));
    let form = [("Content-Type", "application/x-www-form-urlencoded")];
    (judge.server)
        .send("POST", "/submissions", &form, &b"a=1&".repeat(10_001))
        .is(400);
    judge.server.get("/submissions/batch").is(400);
    judge
        .server
        .get(&format!(
            "/submissions/batch?tokens={},{UNKNOWN}",
            tokens.join(",")
        ))
        .is(400);
}

#[test]
fn what_is_not_offered_is_refused() {
    let Some(judge) = Judge0::start(&["gcc", "python3", "bash"]) else {
        return;
    };
    let large = "0".repeat((10 << 20) + 1);
    for (language, field, value) in [
        (C, "source_code", json!(" \n")),
        (C, "language_id", json!(50.5)),
        (C, "language_id", json!(null)),
        (C, "stdin", json!(["1"])),
        (C, "cpu_time_limit", json!(15.1)),
        (C, "cpu_time_limit", json!("NaN")),
        (C, "wall_time_limit", json!(0.5)),
        (C, "memory_limit", json!("256MB")),
        (C, "max_file_size", json!(0.5)),
        (C, "number_of_runs", json!(0)),
        (C, "redirect_stderr_to_stdout", json!("perhaps")),
        (C, "enable_network", json!("true")),
        (C, "enable_per_process_and_thread_time_limit", json!(true)),
        (C, "enable_per_process_and_thread_memory_limit", json!(1)),
        (
            C,
            "callback_url",
            json!(format!("http://{}/", judge.server.address)),
        ),
        (C, "compiler_options", json!("x".repeat(513))),
        (C, "command_line_arguments", json!("it's")),
        (C, "command_line_arguments", json!("a\0")),
        (PYTHON, "compiler_options", json!("-O")),
        (C, "additional_files", json!(base64("no zip"))),
        (C, "additional_files", json!(zip(&[("../up", "")]))),
        (C, "additional_files", json!(zip(&[("link", "->main.c")]))),
        (C, "additional_files", json!(zip(&[("a", ""), ("a/b", "")]))),
        (C, "additional_files", json!(zip(&[("main.c/b", "")]))),
        (C, "additional_files", json!(zip(&[(&"n".repeat(256), "")]))),
        (C, "additional_files", json!(zip(&[("large", &large)]))),
        (PROJECT, "additional_files", json!(null)),
        (
            PROJECT,
            "additional_files",
            json!(zip(&[("folder/run", "")])),
        ),
        (PROJECT, "source_code", json!("x")),
    ] {
        let mut body = match language {
            PROJECT => json!({"additional_files": zip(&[("run", "")])}),
            _ => json!({"source_code": "x"}),
        };
        body["language_id"] = json!(language);
        body[field] = value;
        let faults = judge.server.post("/submissions", &body).is(422).json();
        assert_eq!(keys(&faults), field, "{faults}");
    }
}

#[test]
fn only_the_admin_lists_and_deletes() {
    let start = |desk: &crate::harness::Desk| {
        let mut command = Served::command(desk, "--database queue.db");
        command.env("HIDESEEK_ADMIN_TOKEN", "boss");
        Served::of(command)
    };
    let Some(judge) = Judge0::with(&["gcc"], start) else {
        return;
    };
    let tokens = ["a", "b", "c"].map(|stdin| {
        judge
            .run(C, ECHO, json!({"stdin": stdin}))
            .text("token")
            .to_owned()
    });
    let first = format!("/submissions/{}", tokens[0]);
    let send = |user, method, path: &str| {
        judge
            .server
            .send(method, path, &[("X-Auth-User", user)], b"")
    };
    for (method, path) in [
        ("GET", "/submissions"),
        ("DELETE", &first),
        ("POST", "/authorize"),
    ] {
        send("guest", method, path).is(403);
    }
    send("boss", "POST", "/authorize").is(200);
    assert_eq!(
        send("boss", "GET", "/submissions?per_page=2&fields=stdout").json(),
        json!({
            "submissions": [{"stdout": "c"}, {"stdout": "b"}],
            "meta": {"current_page": 1, "next_page": 2, "prev_page": null, "total_pages": 2, "total_count": 3},
        })
    );
    send("boss", "GET", "/submissions?page=0").is(400);
    Shown(send("boss", "DELETE", &first).is(200).json()).has("stdout", "YQ==\n");
    judge.server.get(&first).is(404);

    let sleeper = json!({"language_id": C, "source_code": "#include <unistd.h>\nint main(void) { pause(); }", "wall_time_limit": 20});
    let unfinished = judge.server.post("/submissions", &sleeper).json();
    send(
        "boss",
        "DELETE",
        &format!("/submissions/{}", unfinished["token"].as_str().unwrap()),
    )
    .is(400);
}

#[test]
fn a_callback_gets_the_usual_fields_in_base64_and_follows_no_redirect() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/hook", listener.local_addr().unwrap());
    let start = |desk: &_| {
        Served::start(
            desk,
            &format!("--database queue.db --allow-callback {address}"),
        )
    };
    let Some(judge) = Judge0::with(&["gcc"], start) else {
        return;
    };
    let token = judge
        .run(C, ECHO, json!({"stdin": "a", "callback_url": address}))
        .text("token")
        .to_owned();
    let mut call = BufReader::new(listener.accept().unwrap().0);
    let head = Vec::from_iter(
        (&mut call)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty()),
    );
    assert_eq!(head[0], "PUT /hook HTTP/1.1");
    let length = head.iter().find_map(|it| {
        it.to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok()
    });
    let body: Value = serde_json::from_reader((&mut call).take(length.unwrap())).unwrap();
    let redirect =
        format!("HTTP/1.1 302 Found\r\nLocation: {address}/next\r\nContent-Length: 0\r\n\r\n");
    call.get_mut().write_all(redirect.as_bytes()).unwrap();
    judge.server.running.until("answered with 302");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
    Shown(body).has("token", token).has("stdout", "YQ==\n");
}

#[test]
fn the_server_describes_itself() {
    let Some(judge) = Judge0::start(&["g++"]) else {
        return;
    };
    let get = |path| judge.server.get(path).is(200).json();
    let configuration = get("/config_info");
    assert_eq!(configuration.as_object().unwrap().len(), 39);
    (Shown(configuration).has("max_cpu_time_limit", 15.0))
        .has("max_max_file_size", 4096)
        .has("allow_enable_network", false)
        .has("enable_callbacks", false);
    assert_eq!(get("/about")["version"], "1.13.1");
    assert_eq!(judge.server.get("/version").text, "1.13.1");
    assert_eq!(
        get("/statuses")[13],
        json!({"id": 14, "description": "Exec Format Error"})
    );
    assert_eq!(
        keys(&get("/workers")[0]),
        "available failed idle paused queue size working"
    );
    assert!(
        get("/languages")
            .as_array()
            .unwrap()
            .contains(&json!({"id": 105, "name": "C++ (GCC, C++17)"}))
    );
    assert_eq!(keys(&get("/languages/all")[0]), "id is_archived name");
    Shown(get("/languages/105"))
        .has("source_file", "main.cpp")
        .says("compile_cmd", "main.cpp");
    judge.server.get("/languages/1").is(404);
    judge.server.send("POST", "/authenticate", &[], b"").is(200);
}
