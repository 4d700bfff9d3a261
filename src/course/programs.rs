//! Tells which of one student's files lead to a program for which problem.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::files::File;
use super::role::FileRole;
use super::task::Task;
use crate::blob::Blob;
use crate::engine::Languages;
use crate::sources::{MOST_BYTES, Outline, Tree, loaded_by};

/// How many programs for one problem are compared. Any more are left over.
const MOST_CANDIDATES: usize = 8;

/// The problem that a file is for.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub problem: usize,
    /// The file itself, or the nearest folder above it that is named after a problem.
    pub root: &'a Path,
}

/// Files are given by their indices in the student's list.
#[derive(Clone)]
pub struct Program {
    /// The file that stands for it.
    pub lead: usize,
    /// How many levels above that file the folder is that gives the program its name.
    pub levels: usize,
    pub files: BTreeSet<usize>,
}

pub struct Programs<'a> {
    pub files: &'a [File],
    pub claims: Vec<Option<Claim<'a>>>,
    pub task: Task<'a>,
    pub languages: &'a Languages,
}

impl<'a> Programs<'a> {
    pub fn new(files: &'a [File], task: Task<'a>, languages: &'a Languages) -> Self {
        let claim = |file: &'a File| {
            let name = &file.node.name;
            let claims = name
                .ancestors()
                .map(|root| (root, task.claimed_by(root, root != name)));
            match claims
                .into_iter()
                .find(|(_, problems)| !problems.is_empty())
            {
                Some((root, problems)) if problems.len() == 1 && !task.ignores(name) => {
                    Some(Claim {
                        problem: problems[0],
                        root,
                    })
                }
                _ => None,
            }
        };
        Self {
            claims: files.iter().map(claim).collect(),
            files,
            task,
            languages,
        }
    }

    pub fn name(&self, file: usize) -> &'a Path {
        &self.files[file].node.name
    }

    pub fn outline(&self, file: usize) -> Option<&'a Outline> {
        match &self.files[file].role {
            FileRole::Code(outline) => Some(outline),
            _ => None,
        }
    }

    /// The files that are named after a problem, or lie in its folder.
    pub fn claimed(&self, problem: usize) -> impl Iterator<Item = usize> {
        let is_for = move |file: &usize| self.claims[*file].is_some_and(|it| it.problem == problem);
        (0..self.files.len()).filter(is_for)
    }

    /// How likely the file is to be a solution; the lowest number is the likeliest.
    pub fn rank(&self, file: usize) -> Option<u8> {
        match &self.files[file].role {
            FileRole::Code(outline) if self.languages.of_file(self.name(file)).is_some() => {
                Some(2 * u8::from(outline.is_extra) + u8::from(!outline.starts))
            }
            FileRole::Executable => Some(4),
            _ => None,
        }
    }

    /// The likeliest solutions among these files.
    pub fn likeliest(&self, files: impl Iterator<Item = usize>) -> Vec<usize> {
        let ranked: Vec<_> = files
            .filter_map(|file| Some((self.rank(file)?, file)))
            .collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked
            .iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|(_, file)| *file)
            .collect()
    }

    /// The separate programs that these files of one problem lead to.
    pub fn around(&self, leads: &[usize]) -> Vec<Program> {
        // The path in the download keeps two files of one name apart, as they are versions of one program.
        let mut by_root = BTreeMap::new();
        for &lead in leads {
            if let Some(claim) = self.claims[lead] {
                let levels = self.name(lead).iter().count() - claim.root.iter().count();
                let shown = self.files[lead].node.shown.ancestors().nth(levels);
                by_root.entry(shown).or_insert((lead, claim, levels));
            }
        }
        let roots = by_root.into_values().take(MOST_CANDIDATES);
        let programs: Vec<Program> = roots
            .map(|(lead, claim, levels)| self.program(lead, claim, levels))
            .collect();
        let is_part_of = |part: &Program, other: &Program| {
            other.files.contains(&part.lead) && !part.files.contains(&other.lead)
        };
        // In `sum/sum.c`, the folder is a mere wrapper, and its other programs are left over.
        let wraps = |outer: &Program, inner: &Program| {
            let root = self.name(outer.lead).ancestors().nth(outer.levels);
            let is_inside = root.is_some_and(|root| self.name(inner.lead).starts_with(root));
            outer.levels > 0 && inner.levels == 0 && is_inside && !is_part_of(inner, outer)
        };
        let stands_alone = |program: &&Program| {
            !programs
                .iter()
                .any(|other| is_part_of(program, other) || wraps(program, other))
        };
        programs.iter().filter(stands_alone).cloned().collect()
    }

    fn program(&self, lead: usize, claim: Claim, levels: usize) -> Program {
        let is_in_folder = |file: usize| levels > 0 && self.name(file).starts_with(claim.root);
        let is_own_program = |file: usize| {
            self.rank(file) == Some(0)
                && self.claims[file].is_some_and(|it| it.root == self.name(file))
        };
        let is_member = |&file: &usize| {
            is_in_folder(file) && !is_own_program(file) && self.is_worth_copying(file)
        };
        let mut files = BTreeSet::from([lead]);
        if self.outline(lead).is_some() {
            files.extend(self.claimed(claim.problem).filter(is_member));
        }
        // Another problem's source is linked in only if it lies in this one's folder, as `sum/max.c` does.
        let may_link = |&file: &usize| {
            self.claims[file].is_none_or(|it| it.problem == claim.problem) || is_in_folder(file)
        };
        let linkable: Vec<usize> = (0..self.files.len()).filter(may_link).collect();
        let all = (0..self.files.len()).map(|file| (self.name(file), self.outline(file)));
        let tree = Tree {
            files: all.collect(),
            languages: self.languages,
        };
        let files = tree.program(lead, self.with_loaded(lead, files), &linkable);
        Program {
            lead,
            levels,
            files,
        }
    }

    /// Whether another file of the program includes or imports this one.
    pub fn is_used_in(&self, program: &Program, file: usize) -> bool {
        let others = program.files.iter().filter(|other| **other != file);
        let mut outlines = others.filter_map(|other| self.outline(*other));
        outlines.any(|outline| outline.names(self.name(file), self.languages))
    }

    /// Adds what a script or an executable starts or loads. A program that is built from sources loads nothing.
    pub fn with_loaded(&self, lead: usize, mut files: BTreeSet<usize>) -> BTreeSet<usize> {
        let language = self.languages.of_file(self.name(lead));
        if language.is_some_and(|it| it.family() != "shell") {
            return files;
        }
        let mut pending = Vec::from_iter(files.iter().copied());
        while let Some(user) = pending.pop() {
            let names = loaded_by(&self.files[user].node.path, self.languages);
            let problem = |file: usize| self.claims[file].map(|it| it.problem);
            let is_loaded = |file: &usize| {
                let name = self.name(*file).file_name().unwrap_or_default();
                names.contains(Path::new(name))
                    && problem(*file).is_none_or(|it| Some(it) == problem(lead))
            };
            let loaded = (0..self.files.len()).filter(is_loaded);
            pending.extend(loaded.filter(|file| files.insert(*file)));
        }
        files
    }

    /// Code, and the text that code may include. Documents and pictures would only take room.
    pub fn is_worth_copying(&self, file: usize) -> bool {
        let File { node, role } = &self.files[file];
        let is_text = || {
            let head = Blob::head_of(&node.path, 1024);
            let is_small = node
                .path
                .metadata()
                .is_ok_and(|it| it.len() < MOST_BYTES.0 / 16);
            is_small && !head.contains(&0) && !head.starts_with(b"%PDF")
        };
        match role {
            FileRole::Code(_) => true,
            FileRole::ProjectFile => ["package.json", "Cargo.toml", "go.mod"]
                .iter()
                .any(|it| node.name.ends_with(it)),
            FileRole::Other => is_text(),
            FileRole::Executable => is_text(),
            FileRole::ByProduct => false,
        }
    }

    pub fn is_same_file(&self, a: usize, b: usize) -> bool {
        let read =
            |file: usize| crate::text::read_bytes(&self.files[file].node.path, MOST_BYTES).ok();
        self.name(a).extension() == self.name(b).extension()
            && read(a).is_some_and(|bytes| Some(bytes) == read(b))
    }
}
