//! Recognises a rejected output that looks like another right answer. It never changes a verdict.

use super::compare::Comparison;
use super::matcher::missing_line;
use crate::blob::Blob;

/// Larger outputs are not looked at, since that takes them into memory.
const LARGEST: u64 = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resemblance {
    Spacing,
    Case,
    Rounding,
    Prompt,
    Order,
    Shape,
}

impl Resemblance {
    /// Completes "the output ...".
    pub fn advice(self) -> &'static str {
        match self {
            Self::Spacing => "differs only in spacing; if that is allowed, pass --checker tokens",
            Self::Case => {
                "differs only in upper and lower case; if that is allowed, pass --checker words"
            }
            Self::Rounding => {
                "is within 1e-6 of the answer; if that is allowed, pass --checker float=1e-6"
            }
            Self::Prompt => {
                "holds the answer among other text, such as a prompt; if that is allowed, pass --checker contains"
            }
            Self::Order => {
                "has the answer's tokens in another order; if several answers are right, pass --checker PROGRAM"
            }
            Self::Shape => {
                "has the answer's first line and shape; if several answers are right, pass --checker PROGRAM"
            }
        }
    }
}

pub fn resemblance(answer: &Blob, output: &Blob) -> Option<Resemblance> {
    if answer.size().max(output.size()) > LARGEST || output.size() == 0 {
        return None;
    }
    let passes = |comparison: Comparison| matches!(comparison.mismatch(answer, output), Ok(None));
    let (answer, output) = (answer.bytes().ok()?, output.bytes().ok()?);
    let (answer, output) = (
        String::from_utf8_lossy(&answer),
        String::from_utf8_lossy(&output),
    );
    let (mut wanted, mut printed) = (tokens(&answer), tokens(&output));
    // Large whole numbers that are off by one are within 1e-6 too, and are simply wrong.
    let only_fractions_differ = (wanted.iter().zip(&printed)).all(|(wanted, printed)| {
        wanted == printed || wanted.contains('.') || is_same_number(wanted, printed)
    });
    if passes(Comparison::TOKENS) {
        return Some(Resemblance::Spacing);
    } else if passes(Comparison::WORDS) {
        return Some(Resemblance::Case);
    } else if only_fractions_differ && passes(Comparison::float(1e-6)) {
        return Some(Resemblance::Rounding);
    }
    // Further numbers alone are simply a wrong answer.
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphabetic() || ":>?".contains(*c))
            .count()
    };
    if !wanted.is_empty()
        && letters(&output) > letters(&answer)
        && missing_line(answer.as_bytes(), output.as_bytes()).is_none()
    {
        return Some(Resemblance::Prompt);
    }
    wanted.sort_unstable();
    printed.sort_unstable();
    if wanted == printed {
        return Some(Resemblance::Order);
    }
    has_same_heading_and_shape(&answer, &output).then_some(Resemblance::Shape)
}

fn tokens(text: &str) -> Vec<&str> {
    text.split_ascii_whitespace().collect()
}

/// As `3` and `3.000` are.
fn is_same_number(whole: &str, printed: &str) -> bool {
    printed
        .split_once('.')
        .is_some_and(|(before, after)| before == whole && after.bytes().all(|digit| digit == b'0'))
}

/// The first line must be a heading, such as a count or `YES`. In a list of like answers it proves nothing.
fn has_same_heading_and_shape(answer: &str, output: &str) -> bool {
    let [wanted, printed] =
        [answer, output].map(|text| text.trim_end().lines().map(tokens).collect::<Vec<_>>());
    let Some(first) = wanted
        .first()
        .filter(|&first| Some(first) == printed.first())
    else {
        return false;
    };
    let kind = |line: &[&str]| {
        let word = line.first().copied().unwrap_or_default();
        let is_yes_or_no = ["yes", "no"].iter().any(|it| word.eq_ignore_ascii_case(it));
        (line.len(), word.parse::<f64>().is_ok(), is_yes_or_no)
    };
    let counts_the_lines = first[..] == [(wanted.len() - 1).to_string()];
    let mut differing = wanted
        .iter()
        .zip(&printed)
        .filter(|(wanted, printed)| wanted != printed);
    wanted.len() == printed.len()
        && differing.all(|(wanted, printed)| {
            kind(wanted) == kind(printed) && (counts_the_lines || kind(wanted) != kind(first))
        })
}

#[cfg(test)]
mod tests {
    use super::Resemblance::*;
    use super::*;

    #[test]
    fn other_right_answers_are_told_from_wrong_ones() {
        for (answer, output, expected) in [
            ("1 2\n", "1\n2\n", Some(Spacing)),
            ("YES\n", "Yes\n", Some(Case)),
            ("0.3333333\n", "0.333333333\n", Some(Rounding)),
            ("3\n", "3.000\n", Some(Rounding)),
            ("3\n", "Two numbers: 3\n", Some(Prompt)),
            ("1 2 3\n", "3 1 2\n", Some(Order)),
            ("4\n5 10 9 18 17\n", "4\n5 4 8 16 17\n", Some(Shape)),
            ("YES\nab\n", "YES\nba\n", Some(Shape)),
            ("1000000007\n", "1000000008\n", None),
            ("0.5\n", "0.6\n", None),
            ("7\n8\n9\n", "7\n8\n1\n", None),
            ("YES\nNO\n", "YES\nYES\n", None),
            ("2\n1 2\n", "2\n1 2 3\n", None),
            ("\n", "1\n", None),
        ] {
            let found = resemblance(&answer.as_bytes().into(), &output.as_bytes().into());
            assert_eq!(found, expected, "{answer:?} {output:?}");
        }
    }
}
