//! Markdown: placeholders in it, and code in which any text stays text.

use crate::text::visible;

/// A run of backticks that nothing in `text` can close.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub fn code(text: &str) -> String {
    let text = visible(text.as_bytes(), usize::MAX);
    let fence = backticks(&text, 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

pub fn block(text: &str) -> String {
    let fence = backticks(text, 3);
    let lines: String = text.lines().flat_map(|line| [line, "\n"]).collect();
    format!("{fence}\n{lines}{fence}")
}

/// The title that `text` opens with, which may be empty, and the rest.
pub fn split_title(text: &str) -> (&str, &str) {
    match text.strip_prefix("# ").and_then(|it| it.split_once('\n')) {
        Some((title, rest)) => (title.trim(), rest.trim_start()),
        None => ("", text),
    }
}

/// Replaces each `{{name}}` outside code with the block that `value` gives, if it gives one. A heading
/// whose section is left empty goes too. What is filled in is not searched again.
pub fn fill(text: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    let (mut copied, mut fence) = (0, None::<&str>);
    let mut line_end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = line_end;
        line_end += line.len();
        if let Some(opening) = fence {
            fence = fence.filter(|_| !line.trim_start().starts_with(opening));
            continue;
        }
        fence = opening_fence(line);
        for (at, name, length) in placeholders(line).filter(|_| fence.is_none()) {
            let Some(block) = value(name) else { continue };
            let start = line_start + at;
            filled += &text[copied.min(start)..start];
            let rest = text[start + length..].trim_start();
            copied = text.len() - rest.len();
            filled.truncate(filled.trim_end().len());
            let last_line = filled.rfind('\n').map_or(0, |end| end + 1);
            let (own, next) = (level(&filled[last_line..]), level(rest));
            let ends_section = rest.is_empty() || (1..=own).contains(&next);
            if block.is_empty() && own > 1 && ends_section {
                filled.truncate(filled[..last_line].trim_end().len());
            }
            if !filled.is_empty() && !block.is_empty() {
                filled += "\n\n";
            }
            filled += &block;
            filled += if rest.is_empty() { "\n" } else { "\n\n" };
        }
    }
    filled + &text[copied..]
}

/// The level of the heading that `text` starts with, or 0.
fn level(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'#').count()
}

fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| "`~".contains(*c))?;
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !rest.contains('`')).then_some(fence)
}

/// The position, name and length of each placeholder that is not between backticks.
fn placeholders(line: &str) -> impl Iterator<Item = (usize, &str, usize)> {
    let mut in_code = false;
    line.char_indices().filter_map(move |(at, c)| {
        in_code ^= c == '`';
        let inner = line[at..].strip_prefix("{{").filter(|_| !in_code)?;
        let length = inner.find(|c: char| !c.is_ascii_alphabetic() && c != ' ')?;
        let is_closed = inner[length..].starts_with("}}");
        is_closed.then(|| (at, inner[..length].trim(), length + 4))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str) -> String {
        fill(text, |name| match name {
            "full" => Some("- {{empty}}".into()),
            "empty" => Some(String::new()),
            _ => None,
        })
    }

    #[test]
    fn a_placeholder_becomes_a_block_of_its_own() {
        assert_eq!(filled("a\r\n{{ full }}\r\nb"), "a\n\n- {{empty}}\n\nb");
        assert_eq!(filled("é {{full}} {{empty}}"), "é\n\n- {{empty}}\n");
    }

    #[test]
    fn code_and_other_braces_are_left_alone() {
        let text = "`{{full}}` $x^{{n}}$ {{\n````\n```\n{{full}}\n````\n";
        assert_eq!(filled(text), text);
    }

    #[test]
    fn an_emptied_section_loses_its_heading() {
        assert_eq!(filled("a\n## B\n{{empty}}\n## C\n"), "a\n\n## C\n");
        assert_eq!(filled("## B\n{{empty}}\nb\n"), "## B\n\nb\n");
    }

    #[test]
    fn text_cannot_leave_its_code() {
        assert_eq!(code("`<b>\n"), "`` `<b>\\n ``");
        assert_eq!(block("```\n# a"), "````\n```\n# a\n````");
    }
}
