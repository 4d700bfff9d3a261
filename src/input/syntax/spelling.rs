//! The ways in which statements spell symbols, spaces and long numbers, in TeX and in Unicode.

/// Each meaning has the characters that stand for it. A space separates the tokens of a meaning.
const CHARACTERS: [(&str, &str); 19] = [
    ("<=", "≤≦⩽"),
    (">=", "≥≧⩾"),
    ("!=", "≠"),
    ("<", "＜"),
    (">", "＞"),
    ("==", "＝"),
    ("*", "×·⋅∙∗"),
    ("-", "−–－"),
    ("(", "（"),
    (")", "）"),
    (",", "，、"),
    ("|", "∣｜"),
    ("in", "∈"),
    ("not in", "∉"),
    ("∑", "∑Σ"),
    ("⌊", "⌊"),
    ("⌋", "⌋"),
    ("_ i", "ᵢ"),
    ("_ j", "ⱼ"),
];

/// Each meaning has the TeX commands that stand for it. Those with no meaning only set the look.
const COMMANDS: [(&str, &str); 23] = [
    ("<=", "le leq leqq leqslant"),
    (">=", "ge geq geqq geqslant"),
    ("!=", "ne neq"),
    ("<", "lt"),
    (">", "gt"),
    ("*", "times cdot ast"),
    ("%", "bmod mod %"),
    ("|", "vert lvert rvert mid"),
    ("{", "{ lbrace"),
    ("}", "} rbrace"),
    ("and", "land wedge"),
    ("or", "lor vee"),
    ("in", "in"),
    ("not in", "notin"),
    ("min", "min"),
    ("max", "max"),
    ("gcd", "gcd"),
    ("∑", "sum"),
    ("⌊", "lfloor"),
    ("⌋", "rfloor"),
    (FRACTION, "frac dfrac tfrac"),
    ("", ", ; : ! ( ) [ ] quad qquad space left right big Big"),
    ("", "displaystyle textstyle limits rm it"),
];

/// This symbol stands before the two halves of a fraction.
pub const FRACTION: &str = "\\frac";
/// These commands only choose the font of the name in their braces.
const FONTS: &str = "mathrm mathit mathtt text textrm textit texttt operatorname";
const DIGIT_SEPARATORS: [&str; 9] = [
    "\\,", "{,}", "\\ ", "\\;", "~", " ", "\u{a0}", "\u{2009}", "\u{202f}",
];

pub fn character(c: char) -> Option<&'static str> {
    let found = CHARACTERS.iter().find(|(_, written)| written.contains(c));
    found.map(|(meaning, _)| *meaning)
}

/// Returns what the command at the start of `text` means, and its length with the backslash. The
/// meaning is `None` if the command is unknown.
pub fn command(text: &str) -> Option<(Option<&str>, usize)> {
    let mut chars = text.chars();
    // Between double quotes, TOML has already turned the `\t` of `\times` into a tab.
    let swallowed = match chars.next()? {
        '\\' => "",
        '\t' => "t",
        '\n' => "n",
        '\r' => "r",
        '\u{c}' => "f",
        '\u{8}' => "b",
        _ => return None,
    };
    let rest = chars.as_str();
    let len = match rest.bytes().take_while(u8::is_ascii_alphabetic).count() {
        0 if swallowed.is_empty() => rest.chars().next().map_or(0, char::len_utf8),
        letters => letters,
    };
    let name = format!("{swallowed}{}", &rest[..len]);
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    if is_among(FONTS)
        && let Some((inside, _)) = rest[len..]
            .strip_prefix('{')
            .and_then(|r| r.split_once('}'))
        && inside.bytes().all(|c| c.is_ascii_alphabetic() || c == b' ')
    {
        return Some((Some(inside), len + inside.len() + 3));
    }
    let found = COMMANDS.iter().find(|(_, names)| is_among(names));
    let meaning = found
        .map(|(meaning, _)| *meaning)
        .or((name == " ").then_some(""));
    (meaning.is_some() || swallowed.is_empty()).then_some((meaning, len + 1))
}

/// Tells whether a character shows nothing, or only marks where a formula starts and ends.
pub fn is_decoration(c: char) -> bool {
    matches!(c, '$' | '~' | '\u{200b}' | '\u{2061}')
}

/// Returns the value of the raised number at the start of `text`, as in `10⁹`, and its length.
pub fn superscript(text: &str) -> Option<(String, usize)> {
    let lowered = |c| {
        let at = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().position(|raised| raised == c)?;
        "0123456789-".chars().nth(at)
    };
    let digits: String = text.chars().map_while(lowered).collect();
    let len = text.chars().take(digits.len()).map(char::len_utf8).sum();
    (len > 0).then_some((digits, len))
}

/// Returns the length of the groups of three digits at the start of `text`, such as `\,000\,000`.
pub fn spaced_groups(text: &str) -> usize {
    groups(text, &DIGIT_SEPARATORS)
}

pub fn comma_groups(text: &str) -> usize {
    groups(text, &[","])
}

fn groups(text: &str, separators: &[&str]) -> usize {
    let mut rest = text;
    while let Some(after) = separators.iter().find_map(|s| rest.strip_prefix(s))
        && after.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        rest = &after[3..];
    }
    text.len() - rest.len()
}
