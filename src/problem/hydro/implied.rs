//! The cases that Hydro finds by their names, where `config.yaml` lists none. Only numbered files count.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::Result;
use crate::event::Events;
use crate::problem::listed::ListedTest;
use crate::problem::{compressed, data, entries};

const ANSWERS: [&str; 8] = [
    "out", "OUT", "out.txt", "OUT.TXT", "ans", "ANS", "ans.txt", "ANS.TXT",
];

pub struct Implied {
    pub listed: ListedTest,
    /// A name such as `a2-1` puts a case in subtask 2.
    pub subtask: Option<usize>,
    number: usize,
}

/// What the name of an input says.
struct Input<'a> {
    test: &'a str,
    /// The names that its answer may have, the likeliest first.
    answers: Vec<String>,
    subtask: Option<usize>,
    number: usize,
}

/// In the order of their numbers.
pub fn find(folder: &Path, events: &Events) -> Result<Vec<Implied>> {
    let files = entries(folder)?.into_iter().filter(|path| path.is_file());
    let names: BTreeSet<String> = files
        .filter_map(|path| compressed::stands_for(&path))
        .filter_map(|it| Some(it.file_name()?.to_str()?.into()))
        .collect();
    let (mut found, mut used) = (Vec::new(), BTreeSet::new());
    for name in &names {
        let Some(input) = input(name) else { continue };
        let mut answers = input.answers.iter().filter_map(|it| names.get(it));
        if let Some(answer) = answers.find(|answer| *answer != name) {
            used.extend([name, answer]);
            let [input_file, answer_file] = [name, answer].map(|it| Some(folder.join(it)));
            found.push(Implied {
                listed: ListedTest::new(input.test.into(), input_file, answer_file),
                subtask: input.subtask,
                number: input.number,
            });
        }
    }
    let is_test_file = |name: &&String| {
        let name = name.to_lowercase();
        name.split('.')
            .skip(1)
            .any(|part| ["in", "out", "ans"].contains(&part))
    };
    let left_out = names.iter().filter(|name| !used.contains(name));
    let left_out: Vec<String> = left_out.filter(is_test_file).cloned().collect();
    if !left_out.is_empty() {
        events.warn(format!(
            "{}: Hydro takes only numbered inputs with their answers for tests, so these are left out: {}",
            folder.display(),
            data::listed(&left_out)
        ));
    }
    found.sort_by(|a, b| {
        let by_name = || natord::compare(&a.listed.test.name, &b.listed.test.name);
        a.number.cmp(&b.number).then_with(by_name)
    });
    Ok(found)
}

/// The text before the number with which a name ends, and that number.
fn ending_number(name: &str) -> Option<(&str, usize)> {
    let rest = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((rest, name[rest.len()..].parse().ok()?))
}

/// Reads `a1.in`, `a2-1.in`, `input1.txt`, `1-small.in` and `a.in1`.
fn input(name: &str) -> Option<Input<'_>> {
    let or_output = |answer: String| {
        let renamed = answer.replace("input", "output").replace("INPUT", "OUTPUT");
        [answer, renamed]
    };
    if let Some((rest, number)) = ending_number(name) {
        let digits = &name[rest.len()..];
        let stem = [".in", ".IN"].iter().find_map(|it| rest.strip_suffix(it))?;
        let answers =
            ["ou", "OU", "out", "OUT"].map(|it| or_output(format!("{stem}.{it}{digits}")));
        return Some(Input {
            test: name,
            answers: answers.concat(),
            subtask: None,
            number,
        });
    }
    let endings = [".in.txt", ".IN.TXT", ".in", ".IN", ".txt", ".TXT"];
    let stem = endings.iter().find_map(|it| name.strip_suffix(it))?;
    let (subtask, number) = match ending_number(stem) {
        Some((rest, number)) => {
            let subtask = rest.strip_suffix(['-', '_']).and_then(ending_number);
            (subtask.map(|(_, id)| id), number)
        }
        None => (None, stem.split_once(['-', '_'])?.0.parse().ok()?),
    };
    let mut answers = ANSWERS.map(|it| or_output(format!("{stem}.{it}"))).concat();
    answers.extend(
        stem.contains("input")
            .then(|| stem.replace("input", "output") + ".txt"),
    );
    Some(Input {
        test: stem,
        answers,
        subtask,
        number,
    })
}
