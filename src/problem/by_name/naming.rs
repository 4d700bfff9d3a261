//! Tells from a file's path whether it is an input or an answer, and of which test.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
    /// An answer, unless the tests have answers by another name too.
    Output,
}

/// How much a name proves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Clear,
    /// Such as `input.txt` or `Makefile.in`: a test only if it has a partner.
    Doubtful,
    /// Such as `01` or `001.dat`: an input only where such files have answers.
    Unmarked,
}

#[derive(Debug)]
pub struct Named {
    pub role: Role,
    /// The path less what marks the role. A test's input and answer have the same.
    pub test: String,
    pub evidence: Evidence,
}

/// Files that build tools keep as `NAME.in`.
const TEMPLATES: [&str; 5] = [
    "makefile",
    "manifest",
    "requirements",
    "configure",
    "config.h",
];

fn role_of_word(word: &str) -> Option<Role> {
    match word.to_ascii_lowercase().as_str() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" => Some(Role::Output),
        "ans" | "answer" | "answers" | "expected" => Some(Role::Answer),
        _ => None,
    }
}

/// As a word of a name, `sol` would more often be a solution.
fn role_of_extension(extension: &str) -> Option<Role> {
    match extension.to_ascii_lowercase().as_str() {
        "inp" => Some(Role::Input),
        "sol" | "ok" | "corr" => Some(Role::Answer),
        "res" => Some(Role::Output),
        other => role_of_word(other),
    }
}

pub fn has_digit(name: &str) -> bool {
    name.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether a word of the path calls the test a sample. A sample is shown to students, so doubt means no.
pub fn is_sample(path: &str) -> bool {
    let lower = path.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphabetic()).collect();
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    has_any(&["sample", "samples", "example", "examples"])
        && !has_any(&["counter", "no", "non", "not", "hidden", "secret", "private"])
}

fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `path` is relative to the problem's folder.
pub fn classify(path: &str) -> Option<Named> {
    let mut folders: Vec<&str> = path.split('/').collect();
    let file = folders.pop()?;
    let marker = folders
        .iter()
        .rposition(|folder| role_of_word(folder).is_some());
    let by_folder = marker.and_then(|at| role_of_word(folders.remove(at)));
    let name = match file.rsplit_once('.') {
        Some((name, extension))
            if ["txt", "dat", "tst"]
                .iter()
                .any(|it| extension.eq_ignore_ascii_case(it)) =>
        {
            name
        }
        _ => file,
    };
    let clear_if = |clear| {
        if clear {
            Evidence::Clear
        } else {
            Evidence::Doubtful
        }
    };
    let (role, stem, evidence) = if let Some((role, stem)) = by_extension(name) {
        let evidence = clear_if(
            !TEMPLATES
                .iter()
                .any(|template| stem.eq_ignore_ascii_case(template)),
        );
        // `expected/1.out` is an answer, even beside `output/1.out`.
        let role = if role == Role::Output && by_folder == Some(Role::Answer) {
            Role::Answer
        } else {
            role
        };
        // `input1.in` goes with `output1.out`.
        (
            role,
            by_word(&stem)
                .map(|(_, rest)| rest)
                .filter(|rest| is_number(rest))
                .unwrap_or(stem),
            evidence,
        )
    } else if let Some(number) = name.strip_suffix(".a").filter(|number| is_number(number)) {
        (Role::Answer, number.into(), Evidence::Clear)
    } else if name.contains('.') && name == file {
        return None;
    } else if let Some((role, stem)) = by_word(name).filter(|(role, _)| {
        by_folder.is_none_or(|it| (it == Role::Input) == (*role == Role::Input))
    }) {
        let evidence = clear_if(by_folder.is_some() || has_digit(path));
        (
            if by_folder == Some(Role::Answer) {
                Role::Answer
            } else {
                role
            },
            stem,
            evidence,
        )
    } else if let Some(role) = by_folder {
        (
            role,
            name.into(),
            clear_if(!name.eq_ignore_ascii_case("readme")),
        )
    } else if is_number(file) || (name != file && has_digit(name)) {
        (Role::Input, name.into(), Evidence::Unmarked)
    } else {
        return None;
    };
    folders.extend(Some(stem.as_str()).filter(|stem| !stem.is_empty()));
    Some(Named {
        role,
        test: folders.join("/"),
        evidence,
    })
}

/// `NAME.in`, `NAME.in.3` and `I.3`.
fn by_extension(name: &str) -> Option<(Role, String)> {
    let (stem, last) = name.rsplit_once('.')?;
    if let Some(role) = role_of_extension(last) {
        return Some((role, stem.into()));
    }
    if !last.starts_with(|first: char| first.is_ascii_digit()) || last == "7z" {
        return None;
    }
    match (stem, stem.rsplit_once('.')) {
        ("I" | "i", _) => Some((Role::Input, last.into())),
        ("O" | "o", _) => Some((Role::Output, last.into())),
        (_, Some((task, marker))) => Some((role_of_extension(marker)?, format!("{task}.{last}"))),
        (_, None) => Some((role_of_word(stem)?, last.into())),
    }
}

/// `input03`, `3_in` and `sample-input-3`.
fn by_word(name: &str) -> Option<(Role, String)> {
    const SEPARATORS: [char; 4] = ['-', '_', ' ', '.'];
    let mut start = 0;
    for piece in name.split_inclusive(|c: char| !c.is_alphabetic()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        if let Some(role) = role_of_word(word) {
            let rest = [
                &name[..start],
                name[start + word.len()..].trim_start_matches(SEPARATORS),
            ]
            .concat();
            return Some((role, rest.trim_end_matches(SEPARATORS).into()));
        }
        start += piece.len();
    }
    None
}
