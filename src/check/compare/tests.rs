use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn accepts(comparison: Comparison, answer: &str, output: &str) -> bool {
    comparison
        .mismatch(&answer.as_bytes().into(), &output.as_bytes().into())
        .unwrap()
        .is_none()
}

fn icpc(flags: &str) -> Comparison {
    Comparison::from_icpc_flags(
        &flags
            .split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>(),
    )
    .unwrap()
}

#[test]
fn lines_forgive_only_what_is_at_the_ends() {
    for output in ["1 2\n3", "1 2 \r\n3\r\n", "1 2\n3\n\n \n"] {
        assert!(accepts(Comparison::Lines, "1 2\n3\n", output), "{output:?}");
    }
    for output in [
        "",
        "1  2\n3\n",
        " 1 2\n3\n",
        "\n1 2\n3\n",
        "1 2 3\n",
        "1 2\n\n3\n",
        "1 2\n3\n4",
        "1 2\n33\n",
    ] {
        assert!(
            !accepts(Comparison::Lines, "1 2\n3\n", output),
            "{output:?}"
        );
    }
}

#[test]
fn floats_pass_at_exactly_the_tolerance_and_never_when_not_finite() {
    let float = Comparison::float(1e-6);
    for (answer, output) in [
        ("0", "-0.0"),
        ("0.1", "0.100001"),
        ("0.3", "0.299999"),
        ("1000000", "1000001"),
        ("5", "5."),
    ] {
        assert!(accepts(float, answer, output), "{answer} {output}");
    }
    for output in [
        "nan",
        "inf",
        "-inf",
        "1e999",
        "infinity",
        "0x1",
        "1.0000011",
        "1 1",
        "",
    ] {
        assert!(!accepts(float, "1", output), "{output}");
    }
    assert!(!accepts(float, "1e308", "1e999"));
}

#[test]
fn the_icpc_flags_do_what_the_format_says() {
    assert!(accepts(icpc(""), "Yes 1\n", "\x0byES\n\n1"));
    assert!(!accepts(icpc(""), "1", "1.0"));
    assert!(!accepts(icpc("case_sensitive"), "Yes", "yes"));
    assert!(!accepts(icpc("space_change_sensitive"), "a b\n", "a b"));
    assert!(accepts(
        icpc("space_change_sensitive float_tolerance 0.1"),
        "1 b\n",
        "1.05 B\n"
    ));
    assert!(accepts(icpc("float_relative_tolerance 0.1"), "100", "109"));
    assert!(!accepts(icpc("float_absolute_tolerance 0.1"), "100", "109"));
    assert!(Comparison::from_icpc_flags(&["float_tolerance".into()]).is_err());
}

#[test]
fn a_token_longer_than_a_piece_is_compared_whole() {
    let long = "7".repeat(2 * PIECE);
    assert!(accepts(
        Comparison::TOKENS,
        &format!(" {long}"),
        &format!("{long}\n")
    ));
    assert!(!accepts(
        Comparison::TOKENS,
        &format!(" {long}7"),
        &format!("{long} 7")
    ));
    assert!(!accepts(
        Comparison::float(0.1),
        &format!(" {long}1"),
        &format!("{long}1.0")
    ));
}

/// What each comparison means, written for clarity.
fn plainly(comparison: Comparison, text: &str) -> Vec<String> {
    match comparison {
        Comparison::Exact => vec![text.into()],
        Comparison::ExactLines => text
            .lines()
            .map(|it| it.trim_end_matches('\r').into())
            .collect(),
        Comparison::Lines => text
            .trim_end()
            .split('\n')
            .map(|line| line.trim_end().into())
            .collect(),
        Comparison::Tokens(TokenRules {
            exact_spacing: true,
            ..
        }) => vec![text.to_lowercase()],
        Comparison::Tokens(_) => text.split_whitespace().map(String::from).collect(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn streaming_agrees_with_the_plain_definition(
        shared in "[aA \n]{0,12}", answer in "[aA \r\n]{0,5}", output in "[aA \r\n]{0,5}", windows in (1..20usize, 1..20usize),
    ) {
        let (answer, output) = (format!("{shared}{answer}"), format!("{shared}{output}"));
        let blobs: [Blob; 2] = [answer.as_bytes().into(), output.as_bytes().into()];
        for comparison in [Comparison::Lines, Comparison::Exact, Comparison::TOKENS, icpc("space_change_sensitive")] {
            let (a, b) = (Cursor::with_window(&blobs[0], windows.0), Cursor::with_window(&blobs[1], windows.1));
            let same = comparison.walk(&mut a.unwrap(), &mut b.unwrap()).unwrap().is_none();
            prop_assert_eq!(same, plainly(comparison, &answer) == plainly(comparison, &output), "{:?}", comparison);
        }
    }
}

#[test]
fn the_common_length_is_exact_at_every_position() {
    let text = vec![b'x'; 7000];
    for at in (0..text.len()).step_by(7) {
        let mut other = text.clone();
        other[at] = b'y';
        assert_eq!(common_length(&text, &other), at);
        assert_eq!(common_length(&text, &text[..at]), at);
    }
}

#[test]
fn tokens_can_be_held_to_their_lines() {
    let accepted = |output: &str| {
        [
            LineBreaks::Ignored,
            LineBreaks::SameButForBlankLines,
            LineBreaks::Same,
        ]
        .map(|rule| {
            let (answer, output) = ("1 2\n3\n".as_bytes().into(), output.as_bytes().into());
            Comparison::TOKENS
                .with_line_breaks(rule)
                .mismatch(&answer, &output)
                .unwrap()
                .is_none()
        })
    };
    assert_eq!(accepted(" 1\t2 \r\n3\n\n\n"), [true, true, true]);
    assert_eq!(accepted("\n1 2\n\n3"), [true, true, false]);
    assert_eq!(accepted("1\n2 3\n"), [true, false, false]);
}

#[test]
fn exact_lines_forgive_only_how_a_line_ends() {
    for (a, b, is_equal) in [
        ("a\nb\n", "a\r\nb", true),
        ("a", "a\r\n", true),
        ("a\n", "a \n", false),
        ("a\n", "a\n\n", false),
        ("ab\n", "a\rb\n", false),
        ("", "\n", false),
    ] {
        for (answer, output) in [(a, b), (b, a)] {
            let [answer, output] = [answer, output].map(|it| Blob::from(it.as_bytes()));
            let mismatch = Comparison::ExactLines.mismatch(&answer, &output).unwrap();
            assert_eq!(mismatch.is_none(), is_equal, "{a:?} {b:?}");
        }
    }
}
