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

/// Tells which of these paths are samples. A sample is shown to students, so doubt means no.
pub fn samples_among<'a>(mut paths: impl Iterator<Item = &'a str>) -> fn(&str) -> bool {
    // What all tests are called, as in `sum_example_1`, may be the name of the exercise.
    match paths.all(is_sample) {
        true => |path| is_called_sample(path, |before| before.iter().all(|it| says_nothing(it))),
        false => is_sample,
    }
}

pub fn is_sample(path: &str) -> bool {
    is_called_sample(path, |_| true)
}

/// Whether a part of the path ends in a word for a sample, and `allows` the words before it. In
/// `sample_sum`, the word is about something else than the test.
fn is_called_sample(path: &str, allows: fn(&[&str]) -> bool) -> bool {
    const AGAINST: [&str; 7] = ["counter", "no", "non", "not", "hidden", "secret", "private"];
    fn words(text: &str) -> Vec<&str> {
        text.split(|c: char| !c.is_alphabetic()).collect()
    }
    let says_so = |part: &str| {
        let words = words(part);
        let last = words.iter().rposition(|word| !says_nothing(word));
        last.is_some_and(|at| {
            is_one_of(words[at], &["sample", "samples", "example", "examples"])
                && allows(&words[..at])
        })
    };
    path.split('/').any(says_so) && !words(path).iter().any(|word| is_one_of(word, &AGAINST))
}

/// Whether any test's name might have this word.
fn says_nothing(word: &str) -> bool {
    let usual = [
        "test",
        "tests",
        "case",
        "cases",
        "testcase",
        "testcases",
        "data",
        "txt",
        "dat",
        "tst",
        "args",
    ];
    word.len() <= 1 || role_of_extension(word).is_some() || is_one_of(word, &usual)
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
    let named = classify_file(file, by_folder, has_digit(path))?;
    folders.extend(Some(named.test.as_str()).filter(|stem| !stem.is_empty()));
    let test = folders.join("/");
    Some(Named { test, ..named })
}

/// Tries the conventions from the most telling to the least. The test's name still lacks its folders.
fn classify_file(file: &str, by_folder: Option<Role>, path_has_digit: bool) -> Option<Named> {
    let named = |role, test, evidence| {
        // `expected/1.out` is an answer, even beside `output/1.out`.
        let role = match (role, by_folder) {
            (Role::Output, Some(Role::Answer)) => Role::Answer,
            _ => role,
        };
        Some(Named {
            role,
            test,
            evidence,
        })
    };
    let name = match file.rsplit_once('.') {
        Some((name, extension)) if is_one_of(extension, &["txt", "dat", "tst"]) => name,
        _ => file,
    };
    if let Some((role, stem)) = by_extension(name) {
        let evidence = clear_if(!is_one_of(&stem, &TEMPLATES));
        // `input1.in` goes with `output1.out`.
        return match by_word(&stem) {
            Some((_, number)) if is_number(&number) => named(role, number, evidence),
            _ => named(role, stem, evidence),
        };
    }
    if let Some(number) = name.strip_suffix(".a").filter(|number| is_number(number)) {
        return named(Role::Answer, number.into(), Evidence::Clear);
    }
    if name == file && name.contains('.') {
        return None;
    }
    if let Some((role, stem)) = by_word(name)
        && by_folder.is_none_or(|it| (it == Role::Input) == (role == Role::Input))
    {
        return named(role, stem, clear_if(by_folder.is_some() || path_has_digit));
    }
    if let Some(role) = by_folder {
        return named(role, name.into(), clear_if(!is_one_of(name, &["readme"])));
    }
    if is_number(file) || (name != file && has_digit(name)) {
        return named(Role::Input, name.into(), Evidence::Unmarked);
    }
    None
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|it| name.eq_ignore_ascii_case(it))
}

fn clear_if(is_clear: bool) -> Evidence {
    if is_clear {
        Evidence::Clear
    } else {
        Evidence::Doubtful
    }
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
