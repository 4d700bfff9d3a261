//! Which of a student's files that are not graded need a person's look.

use std::path::Path;

use super::choice::Choice;
use super::programs::Programs;
use super::role::FileRole;
use crate::sources::{MAIN_NAMES, is_code};

impl Programs<'_> {
    /// The programs that were handed in with the chosen one, and that it does not use.
    pub fn other_programs(&self, choice: &Choice) -> Vec<usize> {
        let Choice::One(program, replaced) = choice else {
            return Vec::new();
        };
        let is_main = |file: &usize| {
            let stem = self.name(*file).file_stem().unwrap_or_default();
            MAIN_NAMES.iter().any(|it| stem.eq_ignore_ascii_case(it))
        };
        let is_named =
            |file: &usize| self.claims[*file].is_some_and(|it| it.root == self.name(*file));
        let came_with_it = |file: &usize| {
            (self.task.takes_any_name() || program.files.contains(file))
                && !replaced.contains(file)
                && !self.task.ignores(self.name(*file))
        };
        let stands_alone = |file: &usize| {
            let may_start = self
                .rank(*file)
                .is_some_and(|rank| rank == 0 || is_main(file));
            may_start && !self.is_used_in(program, *file)
        };
        let all = (0..self.files.len()).filter(came_with_it);
        let mut programs: Vec<usize> = all.filter(stands_alone).collect();
        let own = programs
            .iter()
            .copied()
            .filter(|it| program.files.contains(it));
        let own: Vec<usize> = own.collect();
        let only = Some(&own[..])
            .filter(|own| own.len() == 1)
            .map(|own| own[0]);
        let graded = own.iter().copied().find(is_named);
        if let Some(graded) = graded.or(own.iter().copied().find(is_main)).or(only) {
            programs.retain(|file| *file != graded && !self.is_same_file(*file, graded));
        }
        programs
    }

    /// Whether it is a missing solution with one more extension, as Notepad saves `sum.c.txt`.
    fn is_disguised_work(&self, file: usize, choices: &[Choice]) -> bool {
        let name = self.name(file).with_extension("");
        let problems = self.task.claimed_by(&name, false);
        is_code(&name, self.languages)
            && !self.task.ignores(&name)
            && problems.iter().any(|it| choices[*it].is_missing())
    }

    /// Why a file that is part of no program needs a person's look, if it does.
    pub fn why_listed(&self, file: usize, choices: &[Choice]) -> Option<&'static str> {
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
        let is_listed = match &self.files[file].role {
            _ if self.task.ignores(name) => self.is_disguised_work(file, choices),
            FileRole::ProjectFile => false,
            FileRole::ByProduct => is_named_as_lacking || sources.next().is_none(),
            FileRole::Executable => lacks_some && !sources.any(is_built_from),
            // What looks like a test or a header matters only if it may be the work that is missing.
            FileRole::Code(outline) if outline.is_extra => lacks_some && outline.starts,
            FileRole::Code(_) => lacks_some || self.rank(file).is_some(),
            FileRole::Other => lacks_its_own || !(claim.is_some() || is_test_data(name)),
        };
        is_listed.then(|| match claim {
            _ if self.task.ignores(name) => "`ignore` covers it, but it looks like a missing solution; take off its last extension",
            None if self.task.claimed_by(name, false).len() > 1 => "its name fits several problems; rename it, or make their `files` differ",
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
