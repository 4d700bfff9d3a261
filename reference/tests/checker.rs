//! The checker of 13913: what it accepts, and what it says about the rest.

use super::super::find;
use super::literal;

fn check(input: &str, output: &[u8]) -> Result<Result<(), String>, String> {
    find("13913").unwrap().check.unwrap()(input.as_bytes(), output)
}

#[test]
fn accepts_either_route_however_its_lines_end() {
    for output in [
        "4\n5 10 9 18 17\n",
        "4\n5 4 8 16 17",
        "4\r\n5 4 8 16 17\r\n",
        "4 \n5 4 8 16 17 \n",
        "4\n5 4 8 16 17\n\n \r\n",
    ] {
        assert_eq!(check("5 17\n", output.as_bytes()), Ok(Ok(())), "{output:?}");
    }
    assert_eq!(check("0 0\n", b"0\n0\n"), Ok(Ok(())));
}

#[test]
fn of_all_short_routes_accepts_exactly_the_fastest() {
    for n in 0..=12 {
        let fastest = literal::times_and_ways(n, 12 << 6);
        let mut routes = vec![(n.to_string(), n)];
        for time in 0..=6 {
            for (route, k) in &routes {
                let verdict =
                    check(&format!("{n} {k}"), format!("{time}\n{route}\n").as_bytes()).unwrap();
                assert_eq!(verdict.is_ok(), time == fastest[*k as usize].0, "{route}");
            }
            routes = routes
                .iter()
                .flat_map(|(route, x)| {
                    let moves = [x.checked_sub(1), Some(x + 1), Some(2 * x)];
                    moves
                        .into_iter()
                        .flatten()
                        .map(move |y| (format!("{route} {y}"), y))
                })
                .collect();
        }
    }
}

#[test]
fn says_what_is_wrong() {
    let faults: &[(&[u8], &str)] = &[
        (b"", "the output is empty"),
        (b" \r\n\n", "the output is empty"),
        (
            b"\n4\n5 4 8 16 17",
            "line 1: expected the time, got a blank line",
        ),
        (
            b"four\n5 4 8 16 17",
            "line 1: `four` is not a plain integer",
        ),
        (b"+4\n5 4 8 16 17", "line 1: `+4` is not a plain integer"),
        (b"04\n5 4 8 16 17", "line 1: `04` has a leading zero"),
        (
            b"4294967300\n5 4 8 16 17",
            "line 1: `4294967300` is too large",
        ),
        (
            b"4 5 4 8 16 17",
            "line 1: unexpected `5` after the time; the route goes on line 2",
        ),
        (b"4\n", "line 2: expected the route, got nothing"),
        (
            b"4\n\n5 4 8 16 17",
            "line 2: expected the route, got nothing",
        ),
        (
            b"4\n5\n4\n8\n16\n17",
            "line 2: the route ends at 5, not at K = 17",
        ),
        (
            b"4\n17 16 8 4 5",
            "line 2: the route starts at 17, not at N = 5",
        ),
        (
            b"4\n5 4 8 16 15",
            "line 2: the route ends at 15, not at K = 17",
        ),
        (
            b"2\n5 10 17",
            "line 2: move 2, from 10 to 17, is neither a step nor a teleport",
        ),
        (
            b"4\n5 5 8 16 17",
            "line 2: move 1, from 5 to 5, is neither a step nor a teleport",
        ),
        (b"4\n5 -4 8 16 17", "line 2, position 2: `-4` is below 0"),
        (
            b"4\n5 4 \xff\0\x1b[0m",
            "line 2, position 3: `\u{fffd}\\0\\u{1b}[0m` is not a plain integer",
        ),
        (
            b"4\n5 4 8 16 17\n\ndone",
            "unexpected `done` after the route",
        ),
        (
            b"3\n5 4 8 16 17",
            "line 1 says 3 s, but the route takes 4 s",
        ),
        (
            b"4\n5 4 8 16 17 18 17",
            "line 1 says 4 s, but the route takes 6 s",
        ),
        (
            b"5\n5 10 20 19 18 17",
            "the route takes 5 s, but the fastest takes 4 s",
        ),
    ];
    for &(output, fault) in faults {
        assert_eq!(check("5 17\n", output), Ok(Err(fault.into())));
    }
}

#[test]
fn a_position_past_the_input_bound_is_legal() {
    let verdict = check("50001 100000", b"3\n50001 100002 100001 100000");
    assert_eq!(
        verdict,
        Ok(Err("the route takes 3 s, but the fastest takes 2 s".into()))
    );
}

#[test]
fn a_teleport_does_not_wrap_around() {
    let doublings: String = (0..32).map(|i| format!("{} ", 1_u32 << i)).collect();
    let fault = check("1 0", format!("32\n{doublings}0").as_bytes())
        .unwrap()
        .unwrap_err();
    assert_eq!(
        fault,
        "line 2: move 32, from 2147483648 to 0, is neither a step nor a teleport"
    );
}

#[test]
fn long_text_is_cut_between_characters() {
    let fault = check("5 17", "숨".repeat(100_000).as_bytes())
        .unwrap()
        .unwrap_err();
    assert_eq!(
        fault,
        format!("line 1: `{}...` is not a plain integer", "숨".repeat(20))
    );
}

#[test]
fn a_bad_input_is_the_judges_fault() {
    assert!(check("5 100001", b"0\n5\n").is_err());
    assert!(check("", b"").is_err());
}
