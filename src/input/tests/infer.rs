//! Formats guessed from samples.

use crate::input::{Guess, infer};

fn guess(samples: &[&str]) -> Guess {
    let samples: Vec<&[u8]> = samples.iter().map(|text| text.as_bytes()).collect();
    infer(&samples).unwrap_or_else(|| panic!("no guess for {samples:?}"))
}

#[test]
fn usual_layouts_are_found() {
    let cases: [(&[&str], &str); 8] = [
        (&["3\r\n1 5  2 \r\n\r\n", "2\n9 3"], "n a[n]"),
        (
            &["3\n1 2\n1 3\n", "4\n1 2\n2 3\n4 2\n"],
            "n repeat n-1 { a b }",
        ),
        (&["2\n1 5 2 7\n", "1\n9 3\n"], "n a[2*n]"),
        (&["2 3\n#..\n.#.\n"], "n m repeat n { s }"),
        (&["2\n3\n7 8 9\n2\n5 6\n"], "t repeat t { n a[n] }"),
        (
            &["3\npush 5\npop\npush 7\n"],
            "n repeat n { oneof { \"pop\" \"push\" a } }",
        ),
        (
            &["11 12\n13 14\n0 0\n", "15 16\n0 0\n"],
            "repeat t until \"0 0\" { a b }",
        ),
        (&["11 12\n13 14\n", "15 16\n"], "repeat t until eof { a b }"),
    ];
    for (samples, layout) in cases {
        let found = guess(samples).layout;
        assert_eq!(Vec::from_iter(found.split_whitespace()).join(" "), layout);
    }
}

#[test]
fn a_relation_needs_evidence() {
    let accepts =
        |samples: &[&str], input: &str| guess(samples).format.validate(input.as_bytes()).is_ok();
    assert!(accepts(&["3\n1 5 2\n", "5\n9 3 7 4 8\n"], "2\n4 4\n"));
    assert!(!accepts(&["3\n1 3 2\n", "5\n5 3 1 4 2\n"], "2\n1 1\n"));
    assert!(!accepts(
        &["4\n1 2\n3 2\n4 2\n", "2\n1 2\n"],
        "3\n1 2\n2 1\n"
    ));
    assert!(!accepts(&["3\naba\n", "4\nbbab\n"], "3\nab\n"));
    assert!(!accepts(&["0.5 2.25\n"], "0.125 1\n"));
}
