//! Names for the students' pages that are safe and distinct on any file system, and the same in every run.

use std::collections::HashMap;

use crate::course::{Course, Student};
use crate::hash::Hasher;
use crate::text::visible;

/// File systems allow 255 bytes, and some spell a Hangul syllable in three times as many as it came in.
const NAME_BYTES: usize = 64;
const ID_BYTES: usize = 40;
/// Windows takes these for devices, with any extension and with a digit after the last two.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// One for each student, in their order.
pub fn file_names(course: &Course, are_participants: &[bool]) -> Vec<String> {
    let name = |index: usize, tag: &str| {
        file_name(
            &course.students[index],
            are_participants.get(index) == Some(&true),
            tag,
        )
    };
    let usual = |index: usize| match is_spelled_exactly(&course.students[index]) {
        true => name(index, ""),
        false => name(index, &tag(&course.students[index])),
    };
    let mut claims: HashMap<String, usize> = HashMap::new();
    for index in 0..course.students.len() {
        *claims.entry(usual(index).to_lowercase()).or_default() += 1;
    }
    // Only their order tells apart two students of one name without ids.
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    let mut names = Vec::new();
    for (index, student) in course.students.iter().enumerate() {
        let mut chosen = usual(index);
        if claims[&chosen.to_lowercase()] > 1 {
            let number = namesakes.entry(tag(student)).or_default();
            *number += 1;
            chosen = name(index, &format!("{}+{number}", tag(student)));
        }
        names.push(chosen);
    }
    names
}

/// Whether what identifies the student is in the file's name as it is. File systems differ on which
/// spellings beyond ASCII are the same.
fn is_spelled_exactly(student: &Student) -> bool {
    let (text, bytes) = match &student.id {
        Some(id) => (id, ID_BYTES),
        None => (&student.name, NAME_BYTES),
    };
    text.is_ascii() && safe(text, bytes) == *text
}

/// It begins with `+`, which [`safe`] leaves in no name, so that no student can be named like another's page.
fn tag(student: &Student) -> String {
    let id = student.id.as_deref().unwrap_or_default();
    let hash = Hasher::default().add(&student.name).add(id).finish();
    format!("+{}", &hash.to_hex()[..12])
}

fn file_name(student: &Student, is_participant: bool, tag: &str) -> String {
    let name = safe(&student.name, NAME_BYTES);
    let id = student.id.as_deref().map(|id| safe(id, ID_BYTES));
    match id {
        // Moodle's upload of feedback files splits a name at its underscores, and finds the participant second.
        Some(id) if is_participant => {
            let name = name.replace('_', " ");
            format!("{name}{tag}_{id}_assignsubmission_file_feedback.html")
        }
        Some(id) if id != name => format!("{name}_{id}{tag}.html"),
        _ => format!("{name}{tag}.html"),
    }
}

/// Keeps letters of any script, but nothing that makes a path, a hidden file, a flag or a device.
fn safe(text: &str, most_bytes: usize) -> String {
    let is_kept = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || " ._-".contains(c);
    let kept = visible(text.as_bytes(), most_bytes).replace(|c| !is_kept(c), "-");
    let mut name = kept.trim_start_matches([' ', '.', '-']).to_owned();
    while name.len() > most_bytes {
        name.pop();
    }
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let stem = stem.trim_end().trim_end_matches(|c: char| c.is_numeric());
    if name.is_empty() || DEVICES.contains(&stem) {
        name.insert_str(0, "student-");
    }
    name
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn names(are_participants: &[bool], students: &[(&str, Option<&str>)]) -> Vec<String> {
        let student = |&(name, id): &(&str, Option<&str>)| {
            serde_json::from_value(serde_json::json!({"name": name, "id": id, "work": []})).unwrap()
        };
        file_names(
            &Course {
                students: students.iter().map(student).collect(),
                ..Course::default()
            },
            are_participants,
        )
    }

    #[test]
    fn a_page_is_named_after_its_student() {
        let students = [("student07.c", None), ("학생_02", Some("41"))];
        assert_eq!(
            names(&[], &students),
            ["student07.c.html", "학생_02_41.html"]
        );
        assert_eq!(
            names(&[true], &students[1..]),
            ["학생 02_41_assignsubmission_file_feedback.html"]
        );
    }

    #[test]
    fn names_are_safe_and_distinct_whatever_the_students_are_called() {
        let long = "학".repeat(200);
        let longer = format!("{long}2");
        let called = [
            "One",
            "one",
            "One",
            "../a",
            "a/b",
            "a:b",
            "a-b",
            "",
            ".",
            "-rf",
            "CON.c",
            "a\n\u{202e}",
            &long,
            &longer,
        ];
        let found = names(&[], &called.map(|name| (name, None)));
        let distinct: HashSet<_> = found.iter().map(|name| name.to_lowercase()).collect();
        assert_eq!(distinct.len(), called.len(), "{found:?}");
        for name in &found {
            assert!(
                name.len() < 100 && !name.starts_with(['.', '-', '+']),
                "{name}"
            );
            assert!(!name.contains(['/', ':', '\\', '\n', '\u{202e}']), "{name}");
            assert!(!name.starts_with("CON"), "{name}");
        }
    }

    #[test]
    fn a_name_does_not_change_when_others_join() {
        let students = [("Student One", Some("1")), ("학생", None), ("a/b", None)];
        let others = [("Student One", Some("2")), ("a:b", None)];
        let all = names(&[], &[&others[..], &students].concat());
        assert_eq!(all[others.len()..], names(&[], &students));
    }
}
