//! Decides which of one student's files are graded for which problem, and which are left over.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::files::Fault;
use super::kind::Kind;
use super::programs::{Program, Programs};
use crate::program::MAIN_NAMES;

const UNORDERED: &str =
    "there are several versions of it, and nothing tells which is the latest; keep one";

const MISPLACED: &str = "it lies in one problem's folder, but may be the work for another that is missing; move or remove it";

pub enum Choice {
    Missing,
    /// The program, and the files that a later upload replaced.
    One(Program, Vec<usize>),
    /// Different programs are all named after the problem.
    Unclear(Vec<Program>),
    /// Versions of one program, in no known order.
    Unordered(Vec<usize>),
}

impl Choice {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}

pub struct Matching {
    /// One for each problem.
    pub choices: Vec<Choice>,
    pub faults: Vec<Fault>,
}

impl Programs<'_> {
    pub fn matching(&self) -> Matching {
        let mut used = BTreeSet::new();
        let choices = match self.task.takes_any_name() {
            true => vec![self.choose_from_all(&mut used)],
            false => self.choose_by_name(&mut used),
        };
        let fault = |file: usize, reason: &str| Fault {
            shown: self.files[file].node.shown.clone(),
            reason: reason.into(),
        };
        let mut faults = Vec::new();
        for choice in &choices {
            if let Choice::Unordered(files) = choice {
                faults.extend(files.iter().map(|file| fault(*file, UNORDERED)));
            }
        }
        if choices.iter().any(Choice::is_missing) {
            let extras = choices
                .iter()
                .flat_map(|choice| self.extra_programs(choice));
            faults.extend(extras.map(|file| fault(file, MISPLACED)));
        }
        let left_over = (0..self.files.len()).filter(|file| !used.contains(file));
        faults.extend(
            left_over.filter_map(|file| Some(fault(file, self.why_listed(file, &choices)?))),
        );
        Matching { choices, faults }
    }

    /// The programs in a chosen folder that are neither its main file nor used by another file.
    fn extra_programs(&self, choice: &Choice) -> Vec<usize> {
        let Choice::One(program, _) = choice else {
            return Vec::new();
        };
        let is_main = |file: usize| {
            let stem = self.name(file).file_stem().unwrap_or_default();
            MAIN_NAMES
                .iter()
                .any(|name| stem.eq_ignore_ascii_case(name))
        };
        let stands_alone = |&file: &usize| {
            (self.rank(file) == Some(0) || is_main(file)) && !self.is_used_in(program, file)
        };
        let programs: Vec<usize> = program.files.iter().copied().filter(stands_alone).collect();
        match programs.len() {
            0 | 1 => Vec::new(),
            _ => programs
                .into_iter()
                .filter(|file| !is_main(*file))
                .collect(),
        }
    }

    fn choose_by_name(&self, used: &mut BTreeSet<usize>) -> Vec<Choice> {
        let problems = 0..self.task.problem_count();
        let mut choices: Vec<Choice> = problems.clone().map(|_| Choice::Missing).collect();
        // A source that does not start is a solution only if no program that does start needs it.
        for must_start in [true, false] {
            let taken = used.clone();
            for (problem, choice) in problems.clone().zip(&mut choices) {
                let is_open = |file: &usize| match must_start {
                    true => self.rank(*file) == Some(0),
                    false => !taken.contains(file),
                };
                if choice.is_missing() {
                    let programs =
                        self.around(&self.likeliest(self.claimed(problem).filter(is_open)));
                    used.extend(programs.iter().flat_map(|program| &program.files));
                    *choice = self.choose(programs);
                }
            }
        }
        choices
    }

    fn choose(&self, mut programs: Vec<Program>) -> Choice {
        let attachment = |program: &Program| self.files[program.lead].node.attachment;
        programs.sort_by_key(attachment);
        let Some(last) = programs.pop() else {
            return Choice::Missing;
        };
        programs.retain(|other| !self.is_same_program(other, &last));
        // All of them are named after one problem, so only the extension can set their names apart.
        let extension = |program: &Program| self.name(program.lead).extension();
        let are_versions = programs
            .iter()
            .all(|other| extension(other) == extension(&last));
        let is_earlier = |other: &Program| {
            attachment(other).is_some_and(|own| Some(own) < attachment(&last))
                && self.name(other.lead).file_name() == self.name(last.lead).file_name()
        };
        let leads = programs.iter().map(|program| program.lead);
        if programs.iter().all(is_earlier) {
            Choice::One(last, leads.collect())
        } else if are_versions {
            Choice::Unordered(leads.chain([last.lead]).collect())
        } else {
            programs.push(last);
            Choice::Unclear(programs)
        }
    }

    fn is_same_program(&self, a: &Program, b: &Program) -> bool {
        let mut pairs = a.files.iter().zip(&b.files);
        a.files.len() == b.files.len() && pairs.all(|(a, b)| self.is_same_file(*a, *b))
    }

    /// With only one problem, all files are for it. Which of them starts is found when they are read.
    fn choose_from_all(&self, used: &mut BTreeSet<usize>) -> Choice {
        let all = (0..self.files.len()).filter(|file| !self.task.ignores(self.name(*file)));
        let leads = self.likeliest(all.clone());
        let Some(&first) = leads.first() else {
            return Choice::Missing;
        };
        used.extend(0..self.files.len());
        let named: Vec<usize> = self
            .claimed(0)
            .filter(|file| leads.contains(file))
            .collect();
        let programs = self.around(&named);
        let has_rivals = programs.len() > 1;
        let lead = match self.choose(programs) {
            Choice::Missing => match self.marked_copy(&leads) {
                Some(versions) => return Choice::Unordered(versions),
                None => first,
            },
            Choice::One(program, _) if !has_rivals && program.levels == 0 => program.lead,
            choice => return choice,
        };
        let files: BTreeSet<usize> = match self.outline(lead) {
            // A header that the assignment ignores may still be included.
            Some(_) => (0..self.files.len())
                .filter(|file| self.is_worth_copying(*file))
                .filter(|file| self.rank(*file) != Some(0) || !self.task.ignores(self.name(*file)))
                .collect(),
            None => leads.iter().copied().collect(),
        };
        self.one_version(Program {
            lead,
            levels: 0,
            files,
        })
    }

    /// Two programs such as `main.py` and `main-1.py`, of which either may be the later.
    fn marked_copy(&self, leads: &[usize]) -> Option<Vec<usize>> {
        let by_name: HashMap<&Path, usize> =
            leads.iter().map(|&file| (self.name(file), file)).collect();
        leads.iter().find_map(|&copy| {
            let (base, _) = self.task.without_mark(self.name(copy), false)?;
            let original = *by_name.get(&*self.name(copy).with_file_name(base))?;
            (!self.is_same_file(original, copy)).then(|| vec![original, copy])
        })
    }

    /// Sources of one name in different zips are versions. One zip must then replace all the rest.
    fn one_version(&self, program: Program) -> Choice {
        let origin = |file: usize| &self.files[file].node.archives;
        let sources = program
            .files
            .iter()
            .copied()
            .filter(|file| self.outline(*file).is_some());
        let mut namesakes: HashMap<_, Vec<usize>> = HashMap::new();
        for file in sources.clone() {
            namesakes
                .entry(self.name(file).file_name())
                .or_default()
                .push(file);
        }
        let namesakes_of = |file: usize| namesakes[&self.name(file).file_name()].iter().copied();
        let is_rival =
            |a: usize, b: usize| a != b && (origin(a) != origin(b) || self.name(a) == self.name(b));
        let rivals: Vec<usize> = sources
            .clone()
            .filter(|&a| namesakes_of(a).any(|b| is_rival(a, b)))
            .collect();
        if rivals.is_empty() {
            return Choice::One(program, Vec::new());
        }
        let replaces = |new: usize, old: usize| {
            let [new_id, old_id] = [new, old].map(|file| self.files[file].node.attachment);
            new_id > old_id || self.is_same_file(new, old)
        };
        let origins: BTreeSet<&Vec<PathBuf>> = rivals.iter().map(|file| origin(*file)).collect();
        for kept in origins {
            let older: Vec<usize> = sources
                .clone()
                .filter(|file| origin(*file) != kept)
                .collect();
            let is_replaced = |&old: &usize| {
                namesakes_of(old).any(|new| origin(new) == kept && replaces(new, old))
            };
            let files = program
                .files
                .iter()
                .copied()
                .filter(|file| origin(*file) == kept);
            let lead = namesakes_of(program.lead).find(|file| origin(*file) == kept);
            if let Some(lead) = lead.filter(|_| !older.is_empty() && older.iter().all(is_replaced))
            {
                return Choice::One(
                    Program {
                        lead,
                        levels: 0,
                        files: files.collect(),
                    },
                    older,
                );
            }
        }
        Choice::Unordered(rivals)
    }

    /// Why a file that is part of no program needs a person's look, if it does.
    fn why_listed(&self, file: usize, choices: &[Choice]) -> Option<&'static str> {
        let (name, claim) = (self.name(file), self.claims[file]);
        let lacks_some = choices.iter().any(Choice::is_missing);
        let lacks_its_own = claim.is_some_and(|claim| choices[claim.problem].is_missing());
        let is_named_as_lacking = lacks_its_own && claim.is_some_and(|claim| claim.root == name);
        let mut sources = (0..self.files.len()).filter(|file| self.outline(*file).is_some());
        let is_built_from = |source: usize| {
            name.ends_with("a.out")
                || name.ends_with("a.exe")
                || self.name(source).file_stem() == name.file_stem()
        };
        let is_listed = match &self.files[file].kind {
            _ if self.task.ignores(name) => false,
            Kind::Furniture => false,
            Kind::ByProduct => is_named_as_lacking || sources.next().is_none(),
            Kind::Executable => lacks_some && !sources.any(is_built_from),
            // What looks like a test or a header matters only if it may be the work that is missing.
            Kind::Code(outline) if outline.is_extra => lacks_some && outline.starts,
            Kind::Code(_) => lacks_some || self.rank(file).is_some(),
            Kind::Other => lacks_its_own || !(claim.is_some() || is_test_data(name)),
        };
        is_listed.then(|| match claim {
            None if self.task.claimed_by(name, false).len() > 1 => "its name fits several problems; make their `files` differ",
            None if !self.task.takes_any_name() => "its name is that of no problem; rename it, or add it to `files` or `ignore` in assignment.toml",
            Some(_) if !lacks_its_own => "it is no part of the program that was found for its problem; remove one of them",
            _ => "it is no source in a known language (--languages adds others)",
        })
    }
}

/// Starter repositories often come with such a folder.
fn is_test_data(name: &Path) -> bool {
    let mut folders = name.parent().into_iter().flatten();
    folders.any(|folder| folder == "tests" || folder == "test")
        && ["in", "out", "ans", "txt"]
            .iter()
            .any(|it| name.extension() == Some(it.as_ref()))
}
