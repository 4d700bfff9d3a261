//! The solvers as the grader calls them: known answers, bad input, and agreement with the baselines.

use super::super::{ALL, FIXED_MAX, RUNNING_MAX, find};
use super::Random;

fn solve(id: &str, input: &str) -> Result<String, String> {
    (find(id).unwrap().solve)(input.as_bytes()).map(|output| String::from_utf8(output).unwrap())
}

#[test]
fn known_values() {
    for (id, input, output) in [
        ("17071", "5 17", "2"),
        ("17071", "17 5", "4"),
        ("17071", "6 6", "0"),
        ("17071", "1 500000", "-1"),
        ("17071", "250000 499999", "1"),
        ("17071", "1 10", "6"),
        ("17071", "34 0", "8"),
        ("17071", "21 70", "4"),
        ("17071", "27297 339652", "425"),
        ("17071", "500000 500000", "0"),
        ("13913", "5 17", "4\n5 4 8 16 17"),
        ("13913", "0 0", "0\n0"),
        ("13549", "5 17", "2"),
        ("13549", "1 2", "0"),
        ("13549", "4 6", "1"),
        ("13549", "0 100000", "6"),
        ("12851", "5 17", "4\n2"),
        ("12851", "1 4", "2\n2"),
        ("12851", "5 5", "0\n1"),
        ("12851", "0 100000", "22\n8"),
        ("1697", "5 17", "4"),
        ("1697", "4 15", "3"),
        ("1697", "0 100000", "22"),
    ] {
        assert_eq!(
            solve(id, input),
            Ok(format!("{output}\n")),
            "{id} on {input}"
        );
    }
}

#[test]
fn the_longest_route_is_printed_in_full() {
    let positions: Vec<String> = (0..=100_000).rev().map(|x| x.to_string()).collect();
    assert!(solve("13913", "100000 0") == Ok(format!("100000\n{}\n", positions.join(" "))));
}

#[test]
fn problems_are_found_by_id() {
    assert_eq!(
        Vec::from_iter(ALL.iter().map(|b| b.id)),
        ["17071", "13913", "13549", "12851", "1697"]
    );
    for builtin in ALL {
        assert_eq!(
            find(builtin.id).unwrap().file_name,
            format!("p{}.rs", builtin.id)
        );
        assert!(
            builtin
                .source
                .lines()
                .next()
                .unwrap()
                .contains(&format!("({})", builtin.id))
        );
    }
    assert!(find("1000").is_none());
}

#[test]
fn bad_input_is_an_error() {
    let inputs: [&[u8]; 9] = [
        b"",
        b"5",
        b"5 17 1",
        b"-1 5",
        b"5 x",
        b"5 1.0",
        b"5 500001",
        b"4294967301 17",
        b"5 \xff",
    ];
    for builtin in ALL {
        for input in inputs {
            assert!(
                (builtin.solve)(input).is_err(),
                "{} on {input:?}",
                builtin.id
            );
            assert!(
                (builtin.plain)(input).is_err(),
                "{} on {input:?}",
                builtin.id
            );
        }
    }
    assert_eq!(
        solve("1697", "5 100001").unwrap_err(),
        "K must be an integer from 0 to 100000, not `100001`"
    );
    assert_eq!(solve("1697", " 5\t17\r\n").unwrap(), "4\n");
}

#[test]
fn the_baselines_agree_with_the_solvers() {
    let mut random = Random(5);
    for builtin in ALL {
        let max = if builtin.id == "17071" {
            RUNNING_MAX
        } else {
            FIXED_MAX
        };
        let corners = [(0, 0), (0, max), (max, 0), (max, max), (1, 2)];
        for (n, k) in corners
            .into_iter()
            .chain((0..60).map(|_| (random.point(max), random.point(max))))
        {
            let input = format!("{n} {k}\n").into_bytes();
            let plain = (builtin.plain)(&input).unwrap();
            match builtin.check {
                Some(check) => assert_eq!(
                    check(&input, &plain),
                    Ok(Ok(())),
                    "{} on {n} {k}",
                    builtin.id
                ),
                None => assert_eq!(
                    (builtin.solve)(&input),
                    Ok(plain),
                    "{} on {n} {k}",
                    builtin.id
                ),
            }
        }
    }
}
