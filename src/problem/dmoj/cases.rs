//! The cases and batches of a DMOJ problem, which `init.yml` lists or the archive's file names imply.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::Context;
use crate::error::Result;
use crate::problem::listed::{self, ListedTest, unsupported};
use crate::problem::scoring::{Aggregation, Subtask};
use crate::problem::yaml::Node;
use crate::sources::is_clutter;

#[derive(Default)]
pub struct Cases {
    pub tests: Vec<ListedTest>,
    pub subtasks: Vec<Subtask>,
    /// The checker that all cases have.
    pub checker: Option<Node>,
    /// The subtask of each batch, since `dependencies` count the batches alone.
    batches: Vec<usize>,
    /// The subtasks that are worth nothing. DMOJ stops judging when one of them fails.
    gates: Vec<usize>,
}

/// A case's input and answer.
type Files = [Option<PathBuf>; 2];

/// A case or batch takes the settings that it lacks from what encloses it. `scopes` starts with the innermost.
fn inherited<'a>(scopes: &[&'a Node], key: &str) -> Option<&'a Node> {
    scopes.iter().find_map(|scope| scope.get(key))
}

fn points(scopes: &[&Node]) -> Result<f64> {
    inherited(scopes, "points").map_or(Ok(1.0), Node::points)
}

pub fn read(settings: &Node, folder: &Path, archive: Option<&Path>) -> Result<Cases> {
    let mut cases = Cases {
        checker: settings.get("checker").cloned(),
        ..Cases::default()
    };
    match (settings.get("test_cases"), archive) {
        (Some(list), _) if list.is_list() => {
            for item in list.items()? {
                cases.add_listed(item, settings, folder, archive)?;
            }
        }
        (_, Some(archive)) => cases.add_implied(settings, archive)?,
        (_, None) => {
            return Err(
                settings.fault("list the `test_cases`, or name an `archive` that holds them")
            );
        }
    }
    Ok(cases)
}

impl Cases {
    fn add_listed(
        &mut self,
        item: &Node,
        settings: &Node,
        folder: &Path,
        archive: Option<&Path>,
    ) -> Result<()> {
        const SHARED: &str = "points checker output_prefix_length";
        let worth = points(&[item, settings])?;
        let members = match item.get("batched") {
            Some(batched) => {
                item.refuse_other_keys(&["batched dependencies", SHARED])?;
                batched.items()?
            }
            None => std::slice::from_ref(item),
        };
        let mut files = Vec::new();
        for case in members {
            case.refuse_other_keys(&["in out", SHARED])?;
            let scopes = [case, item, settings];
            if points(&scopes)? != worth {
                return Err(
                    case.fault(unsupported("a case whose `points` differ from its batch's"))
                );
            }
            let checker = inherited(&scopes, "checker");
            if self.tests.is_empty() && files.is_empty() {
                self.checker = checker.cloned();
            } else if checker != self.checker.as_ref() {
                return Err(case.fault(unsupported("a `checker` that differs between cases")));
            }
            let file = |key| {
                case.get(key)
                    .map(|name| find(name.text()?, folder, archive))
                    .transpose()
            };
            files.push([file("in")?, file("out")?]);
        }
        if item.get("batched").is_none() {
            files
                .into_iter()
                .for_each(|case| self.add_case(case, worth));
            return Ok(());
        }
        if files.is_empty() {
            return Err(item.fault("this batch has no cases"));
        }
        let mut depends = Vec::new();
        for number in item.get("dependencies").map_or(Ok(&[][..]), Node::items)? {
            let batch = number
                .count()?
                .checked_sub(1)
                .and_then(|index| self.batches.get(index));
            depends.push(
                *batch.ok_or_else(|| number.fault("a batch may depend only on earlier batches"))?,
            );
        }
        self.add_batch(files, worth, depends);
        Ok(())
    }

    fn add_implied(&mut self, settings: &Node, archive: &Path) -> Result<()> {
        let hints = settings.get("test_cases");
        hints.map_or(Ok(()), |hints| hints.refuse_other_keys(&["case_points"]))?;
        let stated = hints
            .and_then(|hints| hints.get("case_points"))
            .map(Node::items)
            .transpose()?;
        for (index, ((_, is_batch), cases)) in implied(settings, archive)?.into_iter().enumerate() {
            let worth = match stated {
                Some(stated) => stated
                    .get(index)
                    .ok_or_else(|| settings.fault("`case_points` is too short"))?
                    .points()?,
                None => points(&[settings])?,
            };
            if let Some([input, answer]) = cases.values().find(|files| files.contains(&None)) {
                let lone = input
                    .iter()
                    .chain(answer)
                    .find_map(|path| path.file_name())
                    .unwrap_or_default();
                return Err(settings.fault(format!(
                    "{} in the archive lacks its input or answer",
                    lone.display()
                )));
            }
            if is_batch {
                self.add_batch(cases.into_values().collect(), worth, Vec::new());
            } else {
                cases
                    .into_values()
                    .for_each(|case| self.add_case(case, worth));
            }
        }
        Ok(())
    }

    fn add_test(&mut self, [input, answer]: Files, worth: f64) -> usize {
        let index = self.tests.len();
        let mut listed = ListedTest::new((index + 1).to_string(), input, answer);
        listed.test.full_points = Some(worth);
        self.tests.push(listed);
        index
    }

    fn add_case(&mut self, files: Files, worth: f64) {
        let test = self.add_test(files, worth);
        let subtask = Subtask::new(format!("case {}", test + 1), worth, vec![test]);
        self.add_subtask(subtask, Vec::new());
    }

    fn add_batch(&mut self, cases: Vec<Files>, worth: f64, depends: Vec<usize>) {
        let tests = cases
            .into_iter()
            .map(|files| self.add_test(files, worth))
            .collect();
        self.batches.push(self.subtasks.len());
        self.add_subtask(
            Subtask::new(format!("batch {}", self.batches.len()), worth, tests),
            depends,
        );
    }

    fn add_subtask(&mut self, subtask: Subtask, mut depends: Vec<usize>) {
        // Each gate depends on the one before it, so the last stands for all.
        depends.extend(self.gates.last());
        if subtask.points == 0.0 {
            self.gates.push(self.subtasks.len());
        }
        self.subtasks.push(Subtask {
            aggregation: Aggregation::Min,
            depends,
            partial_passes: true,
            ..subtask
        });
    }
}

/// DMOJ looks in the problem's folder first, and then in its archive.
fn find(name: &str, folder: &Path, archive: Option<&Path>) -> Result<PathBuf> {
    let beside = listed::inside(folder, name)?;
    let packed = archive
        .map(|archive| archive.join(name))
        .filter(|path| path.is_file() && !beside.is_file());
    Ok(packed.unwrap_or(beside))
}

/// The files of each case by its number, under the number of its batch or its own, and whether that is a batch.
type Implied = BTreeMap<(u64, bool), BTreeMap<u64, Files>>;

fn implied(settings: &Node, archive: &Path) -> Result<Implied> {
    let mut found = Implied::new();
    if !archive.is_dir() {
        return Ok(found);
    }
    let walk = walkdir::WalkDir::new(archive).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_clutter(entry.file_name())) {
        let entry = entry.reading(archive)?;
        if entry.file_type().is_dir() {
            continue;
        }
        let Some(path) = crate::problem::compressed::stands_for(entry.path()) else {
            continue;
        };
        let name = path
            .strip_prefix(archive)
            .unwrap_or(&path)
            .to_string_lossy()
            .to_lowercase();
        let is_marked = |mark: &&str| name.starts_with(mark) || name.contains(&format!(".{mark}"));
        // An answer of a problem such as `inversions` starts with `in` too.
        let side = ["in", "out"]
            .iter()
            .rposition(is_marked)
            .map(|side| if name.ends_with(".in") { 0 } else { side });
        let (Some(side), Some((batch, case))) = (side, position(&name)) else {
            continue;
        };
        let files = found
            .entry((batch.unwrap_or(case), batch.is_some()))
            .or_default()
            .entry(case)
            .or_default();
        if files[side].replace(path).is_some() {
            return Err(settings.fault(format!(
                "{name} has the number of another case; list the `test_cases`"
            )));
        }
    }
    Ok(found)
}

/// The last number in a name is the case. The one before it is the batch, unless it ends a word.
fn position(name: &str) -> Option<(Option<u64>, u64)> {
    fn last_number(text: &str) -> Option<(&str, u64)> {
        let through = text.trim_end_matches(|c: char| !c.is_ascii_digit());
        let before = through.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((before, through[before.len()..].parse().ok()?))
    }
    let (rest, case) = last_number(name)?;
    let batch = last_number(rest)
        .filter(|(before, _)| !before.ends_with(|c: char| c.is_alphabetic() || c == '_'));
    Some((batch.map(|(_, number)| number), case))
}
