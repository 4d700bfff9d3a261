//! The marks that Canvas, Moodle and browsers add to a name that is taken: `sum-1.c`, `sum (1).c`.

use super::names::is_number;

/// The length of the random id that Canvas adds in place of a number, from the eighth copy on.
const RANDOM_ID: usize = 36;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    /// `sum (2).c`, which is later than `sum (1).c`.
    Brackets(u32),
    /// `sum-2.c`. Outside Canvas, it may as well be the student's own numbering.
    Dash,
}

/// The name without its last mark, and that mark.
pub fn unmarked(name: &str, is_folder: bool) -> Option<(String, Mark)> {
    let dot = name.rfind('.').filter(|_| !is_folder);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let (base, mark) = brackets(stem).or_else(|| Some((dash(stem)?, Mark::Dash)))?;
    (!base.is_empty()).then(|| (format!("{base}{extension}"), mark))
}

fn brackets(stem: &str) -> Option<(&str, Mark)> {
    let (base, number) = stem.strip_suffix(')')?.rsplit_once('(')?;
    let number = number.parse().ok().filter(|_| is_small(number))?;
    Some((base.trim_end(), Mark::Brackets(number)))
}

fn dash(stem: &str) -> Option<&str> {
    let is_random = |id: &str| {
        let groups = id.split('-');
        groups.map(str::len).eq([8, 4, 4, 4, 12])
            && id.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let ending = stem.split_at_checked(stem.len().saturating_sub(RANDOM_ID));
    if let Some((base, _)) = ending.filter(|(_, id)| is_random(id)) {
        return base.strip_suffix('-');
    }
    let (base, number) = stem.rsplit_once('-')?;
    is_small(number).then_some(base)
}

/// A longer number is a date or a student's id.
fn is_small(number: &str) -> bool {
    is_number(number) && number.len() <= 2 && !number.starts_with('0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marks_of_copies_are_taken_off() {
        for (name, expected) in [
            ("sum (2).c", Some(("sum.c", Mark::Brackets(2)))),
            ("합(1).py", Some(("합.py", Mark::Brackets(1)))),
            ("sum (1)-2.c", Some(("sum (1).c", Mark::Dash))),
            (
                "Sum-0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f.java",
                Some(("Sum.java", Mark::Dash)),
            ),
            ("sum-01.c", None),
            ("sum-2026.c", None),
            ("(1).c", None),
            ("sum1.c", None),
        ] {
            let expected = expected.map(|(name, mark)| (name.to_owned(), mark));
            assert_eq!(unmarked(name, false), expected, "{name}");
        }
    }
}
