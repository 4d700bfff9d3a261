//! What a class was asked to solve, and which problem a name stands for.

use std::path::Path;

use globset::GlobSet;
use unicode_normalization::UnicodeNormalization;

use super::assignment::{Assignment, Exercise};
use super::copies::{Mark, unmarked};

#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// One problem, with this id.
    Problem(&'a str),
    Assignment(&'a Assignment),
}

/// How closely a name fits a problem, the closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    ButForPunctuation,
    /// It is the id of a problem that the assignment calls something else.
    Id,
}

impl<'a> Task<'a> {
    pub(super) fn assignment(self) -> Option<&'a Assignment> {
        match self {
            Self::Problem(_) => None,
            Self::Assignment(assignment) => Some(assignment),
        }
    }

    pub(super) fn problem_count(self) -> usize {
        self.assignment().map_or(1, |it| it.exercises.len())
    }

    /// Whether all of a student's files are for one problem, whatever their names.
    pub(super) fn takes_any_name(self) -> bool {
        let exercises = self.assignment().map(|it| &it.exercises[..]);
        matches!(exercises, None | Some([Exercise { files: None, .. }]))
    }

    /// Whether the assignment's `ignore` covers the file, or a folder above it.
    pub(super) fn ignores(self, name: &Path) -> bool {
        let covers = |globs| name.ancestors().any(|part| matches_ending(globs, part));
        self.assignment().is_some_and(|it| covers(&it.ignore))
    }

    /// The problems that a file or folder is named after. Several mean that it is unclear.
    pub(super) fn claimed_by(self, name: &Path, is_folder: bool) -> Vec<usize> {
        let mut name = name.to_owned();
        while let Some((base, _)) = self.without_mark(&name, is_folder) {
            name.set_file_name(base);
        }
        let (fit, mut problems) = self.closest(&name, is_folder);
        // `sum-2.c` may be for `sum2`, or be a copy of `sum.c`.
        let file_name = name.file_name().and_then(|it| it.to_str());
        if let Some((base, _)) = file_name.and_then(|it| unmarked(it, is_folder))
            && fit != Some(Fit::Exact)
        {
            problems.extend(self.closest(&name.with_file_name(base), is_folder).1);
        }
        problems
    }

    /// The file's name without the mark of a copy, unless that may be part of a problem's own name.
    pub(super) fn without_mark(self, name: &Path, is_folder: bool) -> Option<(String, Mark)> {
        let (base, mark) = unmarked(name.file_name()?.to_str()?, is_folder)?;
        let (_, as_it_is) = self.closest(name, is_folder);
        let (_, without) = self.closest(&name.with_file_name(&base), is_folder);
        let is_own_name = !as_it_is.is_empty() && as_it_is != without;
        (!is_own_name).then_some((base, mark))
    }

    fn closest(self, name: &Path, is_folder: bool) -> (Option<Fit>, Vec<usize>) {
        let stem = if is_folder {
            name.file_name()
        } else {
            name.file_stem()
        };
        let stem = &*stem.unwrap_or_default().to_string_lossy();
        let fit = |exercise: &Exercise| match &exercise.files {
            Some(globs) => {
                // An unpacked zip is a folder without the extension.
                let zipped = || name.with_file_name(format!("{stem}.zip"));
                (matches_ending(globs, name) || (is_folder && matches_ending(globs, &zipped())))
                    .then_some(Fit::Exact)
            }
            None => fit_of(stem, &exercise.name)
                .or_else(|| fit_of(stem, &exercise.id).and(Some(Fit::Id))),
        };
        let fits: Vec<Option<Fit>> = match self {
            Self::Problem(id) => vec![fit_of(stem, id)],
            Self::Assignment(assignment) => assignment.exercises.iter().map(fit).collect(),
        };
        let best = fits.iter().flatten().min().copied();
        let problems = (0..fits.len()).filter(|&index| best.is_some() && fits[index] == best);
        (best, problems.collect())
    }
}

fn fit_of(stem: &str, problem: &str) -> Option<Fit> {
    let [stem, problem] = [stem, problem].map(|it| it.nfc().collect::<String>().to_lowercase());
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    if stem == problem {
        Some(Fit::Exact)
    } else {
        let is_same = letters(&stem) == letters(&problem) && !letters(&stem).is_empty();
        is_same.then_some(Fit::ButForPunctuation)
    }
}

/// Students wrap their work in folders of any name, so a glob may begin at any level.
fn matches_ending(globs: &GlobSet, name: &Path) -> bool {
    let mut rest = name.components();
    while !rest.as_path().as_os_str().is_empty() {
        if globs.is_match(rest.as_path()) {
            return true;
        }
        rest.next();
    }
    false
}
