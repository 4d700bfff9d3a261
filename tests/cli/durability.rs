//! What a server promises of a submission that it has taken.

use std::io::Write;
use std::net::TcpStream;

use rusqlite::Connection;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::descendants::named;
use crate::harness::{Desk, REPOSITORY, have, have_isolation};
use crate::rows::eventually;
use crate::served::{Client, Served};

pub fn can_serve() -> bool {
    have_isolation() && have(&["python3"])
}

/// It sleeps under the name `sleeper-N`, and is wrong if `n` is a multiple of 3.
pub fn doubling(n: u32, seconds: f64) -> Value {
    let source = "import ctypes, time\nn, seconds = input().split()\nctypes.CDLL(None).prctl(15, b'sleeper-' + n.encode())\n\
        time.sleep(float(seconds))\nprint(2 * int(n) + (int(n) % 3 == 0))";
    let tests = [json!({"input": format!("{n} {seconds}"), "output": (2 * n).to_string()})];
    json!({"id": n, "language": "python", "source": source, "time": "60s", "tests": tests})
}

#[track_caller]
pub fn submit(client: &Client, request: &Value) -> String {
    client.post("/grade?wait=false", request).is(201).json()["token"]
        .as_str()
        .unwrap()
        .into()
}

#[track_caller]
pub fn result_of(client: &Client, token: &str) -> Value {
    let path = format!("/grade/{token}");
    eventually("the result", || client.get(&path).status == 200);
    client.get(&path).json()
}

fn is_asleep(served: &Served, n: u32) -> bool {
    !named(served.running.id(), &format!("sleeper-{n}")).is_empty()
}

fn start(desk: &Desk) -> Served {
    Served::start(desk, "-j 2 --database serve.db")
}

fn database(desk: &Desk) -> Connection {
    Connection::open(desk.path("serve.db")).unwrap()
}

fn count(desk: &Desk, table: &str) -> i64 {
    database(desk)
        .query_row(
            &format!("SELECT count(*) FROM hideseek_{table}"),
            [],
            |row| row.get(0),
        )
        .unwrap()
}

/// Spares the test the wait for the leases to end.
fn kill(served: Served, desk: &Desk) {
    served.running.signal(Signal::KILL);
    served.running.wait();
    database(desk)
        .execute("UPDATE hideseek_queue SET lease = 1 WHERE lease > 0", [])
        .unwrap();
}

#[test]
fn a_submission_that_keeps_killing_the_server_ends_and_takes_no_other_with_it() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let mut served = start(&desk);
    let finished = submit(&served, &doubling(5, 0.0));
    let before = result_of(&served, &finished);
    let [killer, bystander] = [doubling(1, 100.0), doubling(2, 4.0)].map(|it| submit(&served, &it));
    for _ in 0..4 {
        eventually("the killer", || is_asleep(&served, 1));
        kill(served, &desk);
        served = start(&desk);
    }
    let result = result_of(&served, &killer);
    assert_eq!(
        (&result["id"], &result["verdict"], &result["score"]),
        (&json!(1), &json!("JE"), &Value::Null)
    );
    assert_eq!(result_of(&served, &bystander)["verdict"], "AC");
    assert_eq!(result_of(&served, &finished), before);
}

#[test]
fn sigterm_answers_those_who_wait_and_leaves_the_rest_for_the_next_start() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = start(&desk);
    let client = served.client.clone();
    let waiter = std::thread::spawn(move || client.post("/grade", &doubling(1, 3.0)));
    eventually("the run", || is_asleep(&served, 1));
    let tokens = Vec::from_iter((0..8).map(|_| submit(&served, &doubling(2, 0.5))));
    served.running.signal(Signal::TERM);
    waiter.join().unwrap().is(200).says("\"AC\"");
    assert_eq!(served.running.wait(), Some(0));
    assert_eq!(count(&desk, "queue WHERE lease > 0 OR attempts > 0"), 0);
    assert_eq!(desk.temporary().read_dir().unwrap().count(), 0);
    let served = start(&desk);
    tokens
        .iter()
        .for_each(|token| assert_eq!(result_of(&served, token)["verdict"], "AC"));
}

#[test]
fn hanging_up_cancels_only_what_nobody_else_can_ask_for() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = start(&desk);
    submit(&served, &doubling(2, 110.0));
    let (mut stream, body) = (
        TcpStream::connect(&served.address).unwrap(),
        doubling(1, 110.0).to_string(),
    );
    write!(
        stream,
        "POST /grade HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    eventually("both runs", || {
        is_asleep(&served, 1) && is_asleep(&served, 2)
    });
    drop(stream);
    eventually("the end of one", || {
        !is_asleep(&served, 1) && count(&desk, "submissions") == 1
    });
    assert!(is_asleep(&served, 2));
}

#[test]
fn a_flood_does_not_starve_a_single_submission() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = start(&desk);
    let flood = Vec::from_iter((0..300).map(|_| submit(&served, &doubling(1, 1.0))));
    let single = json!({"language": "python", "source": "print(1)", "time": "60s", "tests": [{"input": "", "output": "1"}]});
    served
        .send("POST", "/grade", &[("Connection", "close")], b"")
        .is(422);
    served.post("/grade", &single).is(200).says("\"AC\"");
    served
        .get(&format!("/grade/{}", flood[299]))
        .is(202)
        .says("queued");
}

#[test]
fn long_requests_of_a_client_do_not_stop_its_short_one() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = start(&desk);
    let mut long = doubling(1, 0.3);
    long["tests"] = vec![long["tests"][0].clone(); 1000].into();
    let tokens = Vec::from_iter((0..6).map(|_| submit(&served, &long)));
    let short = json!({"language": "python", "source": "print(1)", "time": "60s", "tests": [{"input": "", "output": "1"}]});
    served
        .send("POST", "/grade", &[("Connection", "close")], b"")
        .is(422);
    served.post("/grade", &short).is(200).says("\"AC\"");
    tokens
        .iter()
        .for_each(|token| _ = served.get(&format!("/grade/{token}")).is(202));
}

#[test]
fn a_submission_waits_for_a_server_that_has_its_very_problem() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    for (contest, answer) in [("first", "1"), ("second", "2")] {
        desk.write(&format!("{contest}/a/1.in"), "")
            .write(&format!("{contest}/a/1.out"), answer);
    }
    let servers =
        ["first/a", "second/a"].map(|problem| Served::start(&desk, &format!("-j 1 {problem}")));
    let request = json!({"language": "python", "source": "print(1)", "problem": "a"});
    let tokens = Vec::from_iter((0..20).map(|_| submit(&servers[0], &request)));
    tokens
        .iter()
        .for_each(|token| assert_eq!(result_of(&servers[1], token)["verdict"], "AC"));
    servers[1].post("/grade", &request).is(200).says("\"WA\"");
}

#[test]
fn the_first_database_keeps_its_results_and_its_queue() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let dump =
        std::fs::read_to_string(format!("{REPOSITORY}/tests/released/database-1.sql")).unwrap();
    database(&desk).execute_batch(&dump).unwrap();
    let stored = database(&desk);
    let whatever_the_date = "UPDATE hideseek_queue SET lease = 1; UPDATE hideseek_submissions SET expires = expires * 9";
    stored.execute_batch(whatever_the_date).unwrap();
    let mut rows = stored
        .prepare("SELECT kind, token FROM hideseek_submissions")
        .unwrap();
    let rows = rows
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))
        .unwrap();
    let rows: Vec<(String, String)> = rows.map(Result::unwrap).collect();
    assert_eq!((rows.len(), count(&desk, "queue")), (4, 2));
    let served = start(&desk);
    for (kind, token) in rows {
        match &*kind {
            "grade" => assert_eq!(result_of(&served, &token)["verdict"], "AC"),
            _ => eventually("the result", || {
                served
                    .get(&format!("/submissions/{token}"))
                    .text
                    .contains("Accepted")
            }),
        }
    }
}

#[test]
fn a_result_expires_and_a_database_of_a_later_release_is_left_alone() {
    if !can_serve() {
        return;
    }
    let desk = Desk::new();
    let served = Served::start(&desk, "--database serve.db --keep 1s");
    let path = format!("/grade/{}", submit(&served, &doubling(1, 0.0)));
    eventually("the expiry", || {
        served.get(&path).status == 404 && count(&desk, "submissions") == 0
    });
    drop(served);
    database(&desk)
        .execute("INSERT INTO hideseek_version VALUES (99)", [])
        .unwrap();
    desk.run("serve --listen 127.0.0.1:0 --database serve.db")
        .exits(2)
        .says("version 99");
    desk.write(
        "notes.txt",
        "not a database, and not to be lost\n".repeat(9),
    );
    desk.run("serve --listen 127.0.0.1:0 --database notes.txt")
        .exits(3)
        .says("notes.txt");
    assert!(desk.read("notes.txt").starts_with("not a database"));
}
