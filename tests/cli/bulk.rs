//! `bulk`: a stream of requests in, a stream of results out.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Desk, Outcome, REPOSITORY, have};

/// Its `id` is `n`, and it is wrong if that is a multiple of 3.
fn line(n: u32, pause: f64) -> String {
    let source = format!(
        "import time\ntime.sleep({pause})\nprint(int(input()) + {})",
        u32::from(n.is_multiple_of(3))
    );
    let tests = [json!({"input": n.to_string(), "output": n.to_string()})];
    json!({"id": n, "language": "python", "source": source, "time": "30s", "tests": tests})
        .to_string()
        + "\n"
}

/// Each result's id and its verdict, or `error`.
fn outline(outcome: &Outcome) -> String {
    let one = |line| {
        let result: Value = serde_json::from_str(line).unwrap();
        format!(
            "{}:{}",
            result["id"],
            result["verdict"]
                .as_str()
                .or(result.get("error").map(|_| "error"))
                .unwrap()
        )
    };
    Vec::from_iter(outcome.stdout.lines().map(one)).join(" ")
}

fn with_own_cache(desk: &Desk, arguments: &str) -> std::process::Command {
    let mut command = desk.command(arguments);
    command.env("HIDESEEK_CACHE", desk.root().join("cache"));
    command
}

#[test]
fn results_keep_the_order_of_their_lines_and_a_bad_line_costs_only_itself() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let unknown =
        r#"{"id": 9, "language": "cobol", "source": "", "tests": [{"input": "", "output": ""}]}"#;
    let lines = [
        line(1, 0.5).as_bytes(),
        b"{\"id\": \xff\n\n",
        line(2, 0.0).as_bytes(),
        unknown.as_bytes(),
        b"\n",
        line(3, 0.0).trim_end().as_bytes(),
    ]
    .concat();
    let outcome = desk
        .run_with_input("bulk -j 4 --fresh", lines)
        .exits(2)
        .says(r#""line":5"#)
        .says("5 requests, 2 accepted");
    assert_eq!(outline(&outcome), "1:AC null:error 2:AC 9:error 3:WA");
    let long_id = r#""id":123456789012345678901234567890"#;
    desk.run_with_input("bulk", line(3, 0.0).replace(r#""id":3"#, long_id))
        .exits(1)
        .says(long_id);
    desk.run_with_input("bulk -", line(1, 0.0)).exits(0);
    desk.run("bulk missing.jsonl")
        .exits(2)
        .says("missing.jsonl");
}

#[test]
fn a_file_is_read_however_it_was_saved_and_shards_share_it() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let text = format!(
        "\u{feff}{}",
        String::from_iter((1..=5).map(|n| line(n, 0.0) + "\n"))
    )
    .replace('\n', "\r\n");
    desk.write("marked.jsonl", &text);
    desk.write(
        "wide.jsonl",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    for file in ["marked.jsonl", "wide.jsonl"] {
        let parts = [1, 2].map(|part| outline(&desk.run(&format!("bulk {file} --shard {part}/2"))));
        assert_eq!(parts, ["1:AC 3:WA 5:AC", "2:AC 4:AC"]);
    }
}

#[test]
fn each_result_comes_before_the_input_ends_and_outlasts_a_kill() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let mut bulk = with_own_cache(&desk, "bulk")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut requests, mut results) = (
        bulk.stdin.take().unwrap(),
        BufReader::new(bulk.stdout.take().unwrap()).lines(),
    );
    let mut printed = String::new();
    for n in [1, 2] {
        requests.write_all(line(n, 0.0).as_bytes()).unwrap();
        printed += &(results.next().unwrap().unwrap() + "\n");
    }
    bulk.kill().unwrap();
    bulk.wait().unwrap();
    desk.write(
        "all.jsonl",
        String::from_iter([1, 2, 4].map(|n| line(n, 0.0))),
    );
    let run = |flags| {
        Outcome::of(&mut with_own_cache(
            &desk,
            &format!("bulk all.jsonl {flags}"),
        ))
        .exits(0)
    };
    let resumed = run("").says("reused 2 results");
    assert!(resumed.stdout.starts_with(&printed) && outline(&resumed) == "1:AC 2:AC 4:AC");
    run("--fresh").never_says("reused");
    desk.write("other.toml", "[python]\nrun_env = ['PYTHONOPTIMIZE=1']\n");
    run("--languages other.toml").never_says("reused");
}

#[test]
fn a_named_problem_takes_other_limits_and_its_changes_are_noticed() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("half/1.in", "1").write("half/1.out", "0.5");
    let request = |id, more: &str| {
        format!(r#"{{"id": {id}, "language": "python", "source": "print(0.50001)", {more}}}"#)
            + "\n"
    };
    let lines = [
        request(1, r#""problem": "half", "time": "30s""#),
        request(
            2,
            r#""problem": "half", "time": "30s", "checker": "float=1e-3""#,
        ),
        request(3, r#""problem": "nowhere""#),
        request(
            4,
            &format!(
                r#""problem": "{REPOSITORY}/problems/1697", "time": "30s", "fail_fast": true"#
            ),
        ),
    ];
    desk.write("all.jsonl", lines.concat());
    assert_eq!(
        outline(&desk.run("bulk all.jsonl").exits(2)),
        "1:WA 2:AC 3:error 4:WA"
    );
    desk.write("half/1.out", "0.7");
    assert_eq!(
        outline(&desk.run("bulk all.jsonl")),
        "1:WA 2:WA 3:error 4:WA"
    );
}

#[test]
fn a_reader_that_leaves_ends_it_quietly() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("many.jsonl", line(1, 0.0).repeat(5000));
    let outcome = crate::docs::shell(&desk, "hideseek bulk many.jsonl | head -n 1").exits(0);
    assert_eq!((&*outline(&outcome), &*outcome.stderr), ("1:AC", ""));
}
