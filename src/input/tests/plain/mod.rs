//! Holds the validator, the generator and the shrinker against checks that share no code with them.

mod checks;
mod formats;

use super::shrinking::shrunk;
use super::{format, rng, text};
use crate::input::choices::Choices;
use crate::input::{Format, Scale};
use checks::Tokens;
use formats::{FORMATS, PlainFormat};

/// Lists the layout and the constraints of every format, as a file of several cases.
pub fn descriptions(largest: i64) -> impl Iterator<Item = (String, String)> {
    FORMATS
        .iter()
        .map(move |plain| plain.describe(largest, true))
}

impl PlainFormat {
    /// Words the format with `N` as the largest size. With `cases`, a file holds several.
    fn describe(&self, largest: i64, cases: bool) -> (String, String) {
        let constraints = self.constraints.replace('N', &largest.to_string());
        if cases {
            let layout = format!("t;repeat t {{;{};}}", self.layout);
            (layout, format!("1 <= t <= 3; {constraints}"))
        } else {
            (self.layout.to_owned(), constraints)
        }
    }

    fn parse(&self, largest: i64, cases: bool) -> Format {
        let (layout, constraints) = self.describe(largest, cases);
        format(&layout, &constraints)
    }

    fn accepts(&self, input: &[u8], cases: bool) -> bool {
        let mut tokens = Tokens::new(text(input));
        let count = if cases { tokens.int(1, 3) } else { Some(1) };
        count.is_some_and(|count| (0..count).all(|_| (self.check)(&mut tokens).is_some()))
            && tokens.word().is_none()
    }

    #[track_caller]
    fn assert_accepts(&self, input: &[u8], cases: bool, source: &str) {
        let shown = &text(input)[..input.len().min(400)];
        assert!(
            self.accepts(input, cases),
            "{source} of {}:\n{shown}",
            self.constraints
        );
    }
}

/// The validator drops a bad input in silence, so every shape must also be there.
#[test]
fn every_shape_and_random_test_is_made_and_passes_the_plain_check() {
    let mut missing = Vec::new();
    for (plain, seed) in FORMATS.iter().zip(0..) {
        for (largest, cases) in [(7, true), (150, false)] {
            let (format, rng) = (plain.parse(largest, cases), &mut rng(seed));
            let mut check = |source: &str, made: Result<Vec<u8>, _>| match made {
                Ok(input) => plain.assert_accepts(&input, cases, source),
                Err(_) => missing.push(format!("{source} of {} at {largest}", plain.constraints)),
            };
            for shape in format.plain_shapes() {
                check(shape.name(), format.edge(&shape, rng));
            }
            for index in 0..10 {
                check("a random test", format.random(index, rng));
            }
        }
    }
    assert!(missing.is_empty(), "not made: {missing:#?}");
}

#[test]
fn every_word_is_built_at_full_size() {
    for plain in FORMATS {
        let input = super::edge(&plain.parse(5_000, false), "max-random");
        plain.assert_accepts(&input, false, "max-random");
        let first = text(&input).split_whitespace().next();
        assert_eq!(first, Some("5000"), "{}", plain.constraints);
    }
}

#[test]
fn shrinking_offers_only_inputs_that_pass_the_plain_check_and_gets_far() {
    let size = |input: &[u8]| Tokens::new(text(input)).int(0, 99).unwrap();
    for (plain, seed) in FORMATS.iter().zip(0..) {
        let input = super::edge(&plain.parse(40, false), "max-random");
        let smallest = shrunk(
            &plain.parse(40, false),
            &input,
            400,
            |candidate: &[u8]| {
                plain.assert_accepts(candidate, false, "a shrunk input");
                size(candidate) >= 5
            },
        );
        assert_eq!(
            size(smallest.as_bytes()),
            5,
            "{}:\n{smallest}",
            plain.constraints
        );

        let (format, rng) = (plain.parse(9, true), &mut rng(seed));
        let input = format.random(4, rng).unwrap();
        shrunk(&format, &input, 60, |candidate: &[u8]| {
            plain.assert_accepts(candidate, true, "a shrunk input");
            2 * candidate.len() > input.len()
        });
    }
}

#[test]
fn the_validator_agrees_with_the_plain_check_when_a_value_changes() {
    for (plain, seed) in FORMATS.iter().zip(0..) {
        let (format, rng) = (plain.parse(7, false), &mut rng(seed));
        let mut verdicts = [0, 0];
        for _ in 0..200 {
            let input = format.probe(Scale::Full, rng).unwrap();
            let mut lines: Vec<Vec<_>> = text(&input)
                .lines()
                .map(|line| line.split(' ').collect())
                .collect();
            // The first line holds the sizes, and the plain checks do not look at line breaks.
            let cells: Vec<_> = (1..lines.len())
                .flat_map(|line| (0..lines[line].len()).map(move |at| (line, at)))
                .filter(|&(line, at)| !lines[line][at].is_empty())
                .collect();
            if cells.is_empty() {
                continue;
            }
            let [(line, at), (other_line, other_at)] = [(); 2].map(|()| rng.one_of(&cells));
            let small = rng.one_of(&["0", "1", "2", "3", "7", "8"]);
            lines[line][at] = rng.one_of(&[small, lines[other_line][other_at]]);
            let changed: String = lines.iter().map(|line| line.join(" ") + "\n").collect();
            let is_valid = plain.accepts(changed.as_bytes(), false);
            let verdict = format.validate(changed.as_bytes());
            assert_eq!(
                verdict.is_ok(),
                is_valid,
                "{}: {verdict:?}\n{changed}",
                plain.constraints
            );
            verdicts[usize::from(is_valid)] += 1;
        }
        assert!(
            verdicts.iter().all(|&count| count > 0),
            "{}",
            plain.constraints
        );
    }
}
