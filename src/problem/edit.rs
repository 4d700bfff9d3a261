//! Changes a `problem.toml`, keeping its comments and layout.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use rustix::fs::{FlockOperation, flock};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::model::{Plan, Problem, Storage, Tests};
use super::native;
use crate::atomic_file;
use crate::error::{Context, Error, Result};
use crate::text;
use crate::units::ByteSize;

/// A longer input goes into a file of its own.
const LONGEST_INLINE: usize = 400;

/// The plan of a problem that cases can be pinned in.
pub fn writable(problem: &Problem) -> Result<&Plan> {
    match (&problem.tests, &problem.storage) {
        (Tests::Planned(plan), Storage::InPlace) => Ok(plan),
        (_, Storage::Embedded { .. }) => Err(Error::usage(format!(
            "{0} is built in and read-only; make a copy with `hideseek new DIR --from {0}`",
            problem.id
        ))),
        _ => Err(Error::usage(format!(
            "cases can only be pinned in a problem.toml on disk, and {} has none",
            problem.id
        ))),
    }
}

/// Adds the inputs, with any outputs, as `[[cases]]` called `prefix-N`, and returns their tests' names.
pub fn pin(
    problem: &Problem,
    prefix: &str,
    inputs: &[(&[u8], Option<&str>)],
) -> Result<Vec<String>> {
    let spec = &writable(problem)?.spec;
    let _lock = lock_folder_of(spec).writing(spec)?;
    // Another command may have pinned cases since `problem` was loaded.
    let current = native::load(spec, problem.id.clone(), problem.encoding)?;
    let plan = writable(&current)?;
    let saved = text::read_bytes(&plan.spec, ByteSize::mib(4))?;
    let mut document: DocumentMut = current
        .encoding
        .decode(&saved)
        .parse()
        .reading(&plan.spec)?;
    let cases = document
        .entry("cases")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let file = |name: &str| format!("cases/{name}.in");
    let taken = |name: &String| {
        plan.pinned
            .iter()
            .any(|case| case.name.eq_ignore_ascii_case(&format!("case-{name}")))
            || problem.folder.join(file(name)).exists()
    };
    let mut free = (1..)
        .map(|number| format!("{prefix}-{number}"))
        .filter(|name| !taken(name));
    let mut names = Vec::new();
    for &(input, output) in inputs {
        if let Some(known) = plan
            .pinned
            .iter()
            .find(|case| case.input == input && case.invocation.is_plain())
        {
            names.push(known.name.clone());
            continue;
        }
        let name = free.next().unwrap_or_default();
        let mut table = Table::new();
        table["name"] = value(&name);
        match std::str::from_utf8(input)
            .ok()
            .filter(|text| text.len() <= LONGEST_INLINE)
        {
            Some(text) => {
                table["input"] = value(
                    text.strip_suffix('\n')
                        .filter(|line| !line.is_empty() && !line.contains('\n'))
                        .unwrap_or(text),
                )
            }
            None => {
                super::embedded::write_files([(file(&name).as_str(), input)], &problem.folder)?;
                table["file"] = value(file(&name));
            }
        }
        if let Some(output) = output {
            table["output"] = value(output);
        }
        match &mut *cases {
            Item::ArrayOfTables(tables) => tables.push(table),
            Item::Value(Value::Array(list)) => list.push(table.into_inline_table()),
            _ => {}
        }
        names.push(format!("case-{name}"));
    }
    let crlf = saved.windows(2).any(|pair| pair == b"\r\n");
    let text = document
        .to_string()
        .replace('\n', if crlf { "\r\n" } else { "\n" });
    atomic_file::replace(spec, |file| file.write_all(text.as_bytes())).writing(spec)?;
    Ok(names)
}

/// Keeps other writers of the spec waiting until the result is dropped.
/// The lock is on the folder, because each writer replaces the file itself.
fn lock_folder_of(spec: &Path) -> io::Result<File> {
    let spec = spec.canonicalize()?;
    let folder = File::open(spec.parent().unwrap_or(&spec))?;
    rustix::io::retry_on_intr(|| flock(&folder, FlockOperation::LockExclusive))?;
    Ok(folder)
}

/// A built-in spec for a copy, whose data belongs in the copy's own folder.
pub fn without_data_folder(spec: &[u8]) -> String {
    let mut document: DocumentMut = text::decode(spec)
        .parse()
        .expect("the built-in specs are valid");
    if let Some(tests) = document.get_mut("tests").and_then(Item::as_table_like_mut) {
        tests.remove("dir");
    }
    document.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_that_loaded_the_same_spec_keep_every_case() {
        let folder = tempfile::tempdir().unwrap();
        let spec = folder.path().join("problem.toml");
        std::fs::write(&spec, "").unwrap();
        let load = || native::load(&spec, "p".into(), Default::default()).unwrap();
        let stale = &load();
        std::thread::scope(|scope| {
            for input in [b"1\n", b"2\n", b"3\n", b"1\n"] {
                scope.spawn(move || pin(stale, "stress", &[(input, None)]).unwrap());
            }
        });
        assert_eq!(writable(&load()).unwrap().pinned.len(), 3);
    }
}
