//! Decides which of one student's files are graded for which problem, and which are left over.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::choice::Choice;
use super::files::Fault;
use super::programs::{Program, Programs};

const UNORDERED: &str =
    "there are several versions of it, and nothing tells which is the latest; keep one";

const SECOND_PROGRAM: &str = "it is a second program where one is graded, and may be a later version or other work; keep one";

pub struct Matching {
    /// One for each problem.
    pub choices: Vec<Choice>,
    pub faults: Vec<Fault>,
    /// The programs that lie with a graded one, and may be a later version or another problem's work.
    pub second_programs: Vec<Fault>,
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
        let left_over = (0..self.files.len()).filter(|file| !used.contains(file));
        faults.extend(
            left_over.filter_map(|file| Some(fault(file, self.why_listed(file, &choices)?))),
        );
        let others = choices.iter().flat_map(|it| self.other_programs(it));
        let second_programs = others.map(|file| fault(file, SECOND_PROGRAM)).collect();
        Matching {
            choices,
            faults,
            second_programs,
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
        let file_name = |program: &Program| self.name(program.lead).file_name().unwrap_or_default();
        let is_earlier = |other: &Program| {
            attachment(other).is_some_and(|own| Some(own) < attachment(&last))
                && file_name(other).eq_ignore_ascii_case(file_name(&last))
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
        let has_several = programs.len() > 1;
        let lead = match self.choose(programs) {
            Choice::Missing => match self.marked_copy(&leads) {
                Some(versions) => return Choice::Unordered(versions),
                None => first,
            },
            Choice::One(program, _) if !has_several && program.levels == 0 => program.lead,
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
            files: self.with_loaded(lead, files),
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
        let is_other_version =
            |a: usize, b: usize| a != b && (origin(a) != origin(b) || self.name(a) == self.name(b));
        let versions: Vec<usize> = sources
            .clone()
            .filter(|&a| namesakes_of(a).any(|b| is_other_version(a, b)))
            .collect();
        if versions.is_empty() {
            return Choice::One(program, Vec::new());
        }
        let replaces = |new: usize, old: usize| {
            let [new_id, old_id] = [new, old].map(|file| self.files[file].node.attachment);
            new_id > old_id || self.is_same_file(new, old)
        };
        let origins: BTreeSet<&Vec<PathBuf>> = versions.iter().map(|file| origin(*file)).collect();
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
        Choice::Unordered(versions)
    }
}
