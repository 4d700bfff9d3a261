//! Reads the student out of the names that Moodle, Canvas and GitHub Classroom give to downloads.

use super::record::Platform;

/// What a platform wrote into the name of a file or folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub platform: Platform,
    pub student: String,
    pub id: Option<String>,
    pub late: Option<bool>,
    /// Canvas numbers the files as they are uploaded.
    pub attachment: Option<u64>,
    /// The name that the student gave it. It is empty for a folder that the platform made.
    pub original: String,
    /// It was typed into the platform's page, and not uploaded.
    pub is_typed: bool,
}

impl Label {
    fn new(platform: Platform, student: &str, id: Option<&str>) -> Self {
        Self {
            platform,
            student: student.into(),
            id: id.map(String::from),
            late: None,
            attachment: None,
            original: String::new(),
            is_typed: false,
        }
    }
}

/// `Full Name_123_assignsubmission_file`, with or without `_` and the name of a file. Moodle turns the
/// underscores of a name into spaces, and gives the default group no number.
pub fn moodle(name: &str) -> Option<Label> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = match owner.rsplit_once('_') {
        Some((student, id)) if is_number(id) => (student, Some(id)),
        _ => (owner, None),
    };
    let (plugin, rest) = rest.split_at(rest.find(['_', '.']).unwrap_or(rest.len()));
    let original = match rest.strip_prefix('_') {
        Some(original) if !original.starts_with(".zip") => original,
        // Somebody zipped the student's folder.
        _ if !rest.is_empty() => name,
        _ => "",
    };
    Some(Label {
        original: original.into(),
        is_typed: plugin != "file",
        ..Label::new(Platform::Moodle, student, id)
    })
}

/// `lastfirst_LATE_123_456_sum.c`, or `anon_x7Yz2_456_sum.c` in anonymous grading. Typed work has
/// `text.html` or `link.html` in place of the last two parts. As when Canvas takes files back, the
/// first number after the name is the student's.
pub fn canvas(name: &str) -> Option<Label> {
    read_canvas(name, 0)
}

/// The other reading of `team_12_501_9001_sum.c`, in which the first number ends a group's name.
pub fn canvas_group(name: &str) -> Option<Label> {
    let first = canvas(name).filter(|it| it.late == Some(false))?;
    let group = format!("{}_{}", first.student, first.id?);
    read_canvas(name, 1).filter(|it| it.student == group)
}

/// The name ends with so many `numbers`.
fn read_canvas(name: &str, numbers: usize) -> Option<Label> {
    let parts: Vec<&str> = name.split('_').collect();
    let (student, id, late, rest) = match &parts[..] {
        ["anon", id, rest @ ..] if is_anonymous_id(id) => (format!("anon_{id}"), id, false, rest),
        ["LATE", "anon", id, rest @ ..] => (format!("anon_{id}"), id, true, rest),
        _ => {
            let (before, [id, rest @ ..]) = parts.split_at(first_id(&parts)? + numbers) else {
                return None;
            };
            let name = before.strip_suffix(&["LATE"]);
            (name.unwrap_or(before).join("_"), id, name.is_some(), rest)
        }
    };
    let (attachment, original) = match rest {
        [page] if is_page(page) => (None, (*page).into()),
        [attachment, original @ ..] if is_id(attachment) && !original.is_empty() => {
            (Some(attachment.parse().ok()?), original.join("_"))
        }
        _ => return None,
    };
    Some(Label {
        late: Some(late),
        attachment,
        original,
        is_typed: attachment.is_none(),
        ..Label::new(Platform::Canvas, &student, Some(id))
    })
}

/// Where the student's id is: the first number that an attachment's id or a typed page follows.
fn first_id(parts: &[&str]) -> Option<usize> {
    let is_start = |pair: &[&str]| is_id(pair[0]) && (is_id(pair[1]) || is_page(pair[1]));
    Some(1 + parts.get(1..)?.windows(2).position(is_start)?)
}

/// A student's repository in `folder`. `gh classroom clone` makes `SLUG-submissions/SLUG-LOGIN`, and
/// Classroom Assistant makes `TITLE-MM-DD-YYYY-hh-mm-ss/LOGIN`.
pub fn classroom(folder: &str, name: &str) -> Option<Label> {
    let login = match folder.strip_suffix("-submissions") {
        Some(slug) => name.strip_prefix(slug)?.strip_prefix('-')?,
        None => {
            let numbers = folder.rsplit('-').take_while(|part| is_number(part));
            let widths: Vec<usize> = numbers.map(str::len).collect();
            widths.starts_with(&[2, 2, 2, 4, 2, 2]).then_some(name)?
        }
    };
    (!login.is_empty()).then(|| Label::new(Platform::GithubClassroom, login, Some(login)))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A database's numbers never begin with a zero, as those in `student_01_02_sum.c` do.
fn is_id(text: &str) -> bool {
    is_number(text) && !text.starts_with('0')
}

fn is_anonymous_id(text: &str) -> bool {
    text.len() == 5 && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn is_page(text: &str) -> bool {
    ["text.html", "link.html"].contains(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The student, the id, the attachment and the original name, and then what else is set.
    fn told(label: Option<Label>) -> String {
        let Some(label) = label else {
            return "none".into();
        };
        let attachment = label.attachment.map(|id| id.to_string());
        let [id, attachment] = [label.id, attachment].map(Option::unwrap_or_default);
        let late = if label.late == Some(true) {
            " late"
        } else {
            ""
        };
        let typed = if label.is_typed { " typed" } else { "" };
        format!(
            "{}|{id}|{attachment}|{}{late}{typed}",
            label.student, label.original
        )
    }

    #[test]
    fn moodle_names_are_read() {
        for (name, expected) in [
            ("Student One_12_assignsubmission_file", "Student One|12||"),
            ("학생 02_13_assignsubmission_file_", "학생 02|13||"),
            (
                "Participant_14_assignsubmission_file_my_sum.c",
                "Participant|14||my_sum.c",
            ),
            (
                "Group A-Student 3_15_assignsubmission_file_",
                "Group A-Student 3|15||",
            ),
            ("Default group_assignsubmission_file", "Default group|||"),
            ("S_16_assignsubmission_onlinetext_", "S|16|| typed"),
            (
                "S_16_assignsubmission_file___init__.py",
                "S|16||__init__.py",
            ),
            ("student_16_sum.c", "none"),
        ] {
            assert_eq!(told(moodle(name)), expected, "{name}");
        }
    }

    #[test]
    fn canvas_names_are_read() {
        for (name, expected) in [
            ("onestudent_12_345_sum-1.c", "onestudent|12|345|sum-1.c"),
            (
                "학생02_LATE_12_345_1_2_sum.c",
                "학생02|12|345|1_2_sum.c late",
            ),
            (
                "one_student_12_345_LATE_sum.c",
                "one_student|12|345|LATE_sum.c",
            ),
            ("20260007_12_345_sum.c", "20260007|12|345|sum.c"),
            ("team_1_LATE_12_345_sum.c", "team_1|12|345|sum.c late"),
            ("anon_x7Yz2_345_sum.c", "anon_x7Yz2|x7Yz2|345|sum.c"),
            (
                "LATE_anon_x7Yz2_text.html",
                "anon_x7Yz2|x7Yz2||text.html late typed",
            ),
            ("onestudent_12_link.html", "onestudent|12||link.html typed"),
            ("onestudent_12_345_text.html", "onestudent|12|345|text.html"),
            ("student_01_02_sum.c", "none"),
            ("student_12_sum.c", "none"),
            ("student_12_345.c", "none"),
        ] {
            assert_eq!(told(canvas(name)), expected, "{name}");
        }
    }

    #[test]
    fn classroom_names_are_read() {
        for (folder, name, expected) in [
            (
                "hw-1-submissions",
                "hw-1-student-07",
                "student-07|student-07||",
            ),
            (
                "Homework 1-03-09-2026-11-30-00",
                "student07",
                "student07|student07||",
            ),
            ("hw-1-submissions", "student07", "none"),
            ("class-2026", "student07", "none"),
        ] {
            assert_eq!(told(classroom(folder, name)), expected, "{name}");
        }
    }
}
