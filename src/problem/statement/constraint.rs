//! A constraint as a reader of the statement would have it.

use super::markup::code;

/// What each word says. A digit stands for that argument, and there are as many as the word takes.
const SENTENCES: [(&str, usize, &str); 17] = [
    ("distinct", 1, "The values of 1 are distinct."),
    ("distinct", 2, "The pairs 1, 2 are distinct."),
    ("sorted", 1, "Each value of 1 is at least the one before."),
    ("increasing", 1, "Each value of 1 is above the one before."),
    (
        "permutation",
        1,
        "1 is a permutation of the numbers from one to its length.",
    ),
    ("prime", 1, "1 is prime."),
    ("tree", 3, "The edges 2, 3 form a tree on 1 vertices."),
    ("forest", 3, "The edges 2, 3 form a forest on 1 vertices."),
    ("connected", 3, "The edges 2, 3 connect all 1 vertices."),
    (
        "simple",
        3,
        "The edges 2, 3 on 1 vertices have no loop, and none is repeated.",
    ),
    (
        "digraph",
        3,
        "The arcs from 2 to 3 on 1 vertices have no loop, and none is repeated.",
    ),
    (
        "acyclic",
        3,
        "The arcs from 2 to 3 on 1 vertices form no cycle.",
    ),
    ("chars", 2, "1 consists of the characters 2."),
    ("matches", 2, "1 matches the regular expression 2."),
    ("balanced", 1, "1 is a balanced string of round brackets."),
    ("balanced", 2, "1 is a balanced string of the brackets 2."),
    ("decimals", 2, "1 has at most 2 decimal places."),
];

/// Where one spelling begins another, the longer one comes first.
const SIGNS: [(&str, &str); 22] = [
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("==", "="),
    ("*", "×"),
    ("$", ""),
    (r"\leqq", "≤"),
    (r"\leq", "≤"),
    (r"\le", "≤"),
    (r"\geqq", "≥"),
    (r"\geq", "≥"),
    (r"\ge", "≥"),
    (r"\neq", "≠"),
    (r"\ne", "≠"),
    (r"\lt", "<"),
    (r"\gt", ">"),
    (r"\times", "×"),
    (r"\cdot", "×"),
    (r"\lvert", "|"),
    (r"\rvert", "|"),
    (r"\sum", "Σ"),
    (r"\,", " "),
];

/// Returns Markdown in which all that the setter wrote is code.
pub fn readable(constraint: &str) -> String {
    sentence(constraint.trim()).unwrap_or_else(|| code(with_signs(constraint).trim()))
}

/// The sentence for a constraint that is one word with plain arguments.
fn sentence(constraint: &str) -> Option<String> {
    let (word, rest) = constraint.strip_suffix(')')?.split_once('(')?;
    let (names, quoted) = match rest.split_once('"') {
        Some((names, quoted)) => (
            names.trim_end().strip_suffix(',')?,
            Some(quoted.strip_suffix('"')?),
        ),
        None => (rest, None),
    };
    let mut arguments: Vec<&str> = names.split(',').map(str::trim).collect();
    let is_plain = |name: &&str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "_+-".contains(c))
    };
    if !arguments.iter().all(is_plain) || quoted.is_some_and(|text| text.contains('"')) {
        return None;
    }
    arguments.extend(quoted);
    let (_, _, sentence) = SENTENCES
        .iter()
        .find(|(name, count, _)| *name == word && *count == arguments.len())?;
    let piece = |c: char| match c.to_digit(10) {
        Some(position) => code(arguments[position as usize - 1]),
        None => c.into(),
    };
    Some(sentence.chars().map(piece).collect())
}

/// Writes operators as their signs, up to the first quote, after which any character may be meant as it is.
fn with_signs(constraint: &str) -> String {
    let quote = constraint.find(['"', '\'']).unwrap_or(constraint.len());
    let (mut rest, quoted) = constraint.split_at(quote);
    let mut shown = String::new();
    while let Some(c) = rest.chars().next() {
        let sign = SIGNS.iter().find_map(|(written, sign)| {
            let after = rest.strip_prefix(written)?;
            let is_cut =
                written.ends_with(char::is_alphabetic) && after.starts_with(char::is_lowercase);
            (!is_cut).then_some((after, sign))
        });
        if let Some((after, sign)) = sign {
            shown += sign;
            rest = after;
        } else {
            shown.push(if c.is_whitespace() { ' ' } else { c });
            rest = &rest[c.len_utf8()..];
        }
    }
    shown + quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_read_as_in_a_statement() {
        for (written, shown) in [
            ("1 <= n <= 2*10^5", "`1 ≤ n ≤ 2×10^5`"),
            (r"$1 \leq N \le 500\,000$", "`1 ≤ N ≤ 500 000`"),
            (r#"s != "<=*""#, r#"`s ≠ "<=*"`"#),
            (
                "tree(n, u, v)",
                "The edges `u`, `v` form a tree on `n` vertices.",
            ),
            (
                r#"chars(s, "<b>,1")"#,
                "`s` consists of the characters `<b>,1`.",
            ),
            ("distinct(a per n)", "`distinct(a per n)`"),
            ("sorted(a) and prime(p)", "`sorted(a) and prime(p)`"),
        ] {
            assert_eq!(readable(written), shown);
        }
    }
}
