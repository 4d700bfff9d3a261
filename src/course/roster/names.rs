//! The spellings under which a name, a number or a login is compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer text is a comment, and names nobody.
const LONGEST: usize = 200;

/// With this many digits, a number is a student's own, and not that of a task or a seat.
pub const LONG_NUMBER: usize = 6;

/// The same for any case and any Unicode form. An apostrophe in front only marks a cell as text.
pub fn exact(text: &str) -> String {
    let text = text.trim().trim_start_matches('\'');
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    String::from_iter(text.nfkc())
        .to_uppercase()
        .nfc()
        .collect()
}

/// Letters and digits only, starting from each word in turn, so that the family name may come first or last.
pub fn loose(text: &str) -> Vec<String> {
    if text.len() > LONGEST {
        return Vec::new();
    }
    let text = exact(text);
    if !text.chars().any(char::is_alphabetic) {
        return Vec::from_iter(number(&text));
    }
    let words = text.split(|c: char| c.is_whitespace() || ",_".contains(c));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let turns = 0..words.len();
    let turn = |_| {
        words.rotate_left(1);
        squeezed(&words.join(" "))
    };
    turns.map(turn).collect()
}

/// Spreadsheets drop the zeros in front of a number, and may add `.0`.
pub fn number(text: &str) -> Option<String> {
    let text = text.trim();
    let whole = text
        .rsplit_once(['.', ','])
        .filter(|it| matches!(it.1, "0" | "00"));
    let digits = squeezed(whole.map_or(text, |(whole, _)| whole));
    (!digits.is_empty()).then(|| digits.trim_start_matches('0').to_owned())
}

/// Short numbers stay apart, so that `team 1-2` is not `team 12`.
fn squeezed(text: &str) -> String {
    let is_long = text.chars().filter(char::is_ascii_digit).count() >= LONG_NUMBER;
    let is_digit = |c: char| c.is_ascii_digit();
    let mut squeezed = String::new();
    for piece in text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)) {
        if !is_long && squeezed.ends_with(is_digit) && piece.starts_with(is_digit) {
            squeezed.push('-');
        }
        squeezed += piece;
    }
    squeezed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meet(one: &str, other: &str) -> bool {
        loose(one).iter().any(|it| loose(other).contains(it))
    }

    #[test]
    fn spellings_of_one_name_meet() {
        let pairs = [
            ("One, Student Middle", "onestudentmiddle"),
            ("Student Middle One", "onestudentmiddle"),
            ("Student O'Ne-Two", "student_onetwo"),
            ("Étudiant Straße", "E\u{301}TUDIANT STRASSE"),
            ("학생둘", "둘 \u{1112}\u{1161}\u{11a8}생"),
            ("Student\u{a0}One", "Student One"),
            ("0071234", "71234.0"),
            ("2023-12345", "202312345"),
        ];
        for (one, other) in pairs {
            assert!(meet(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn other_names_stay_apart() {
        let pairs = [
            ("Student One", "Student"),
            ("Étudiant", "Etudiant"),
            ("team 1-2", "team12"),
            ("1 2", "2 1"),
            ("7.5", "75"),
            ("-", "?"),
        ];
        for (one, other) in pairs {
            assert!(!meet(one, other), "{one} and {other}");
        }
    }
}
