//! Finds the program around an entry point in a tree of files, wherever those are kept: the entry point and
//! all that it needs. The other files are left over.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::gather::is_code;
use super::outline::Outline;
use crate::engine::{Files, Languages};

/// Files are given by their indices.
pub struct Tree<'a> {
    /// Each file's name, and its outline if it is code.
    pub files: Vec<(&'a Path, Option<&'a Outline>)>,
    pub languages: &'a Languages,
}

/// The sources among `files` that `main` shows no need of.
pub fn leftovers(files: &Files, main: &Path, languages: &Languages) -> Vec<PathBuf> {
    let outline = |(name, bytes): (&PathBuf, &Vec<u8>)| {
        is_code(name, languages).then(|| Outline::new(name, bytes.clone(), languages))
    };
    let outlines: Vec<_> = files.iter().map(outline).collect();
    let names = files.keys().map(PathBuf::as_path);
    let tree = Tree {
        files: names.zip(outlines.iter().map(Option::as_ref)).collect(),
        languages,
    };
    let Some(lead) = files.keys().position(|name| name == main) else {
        return Vec::new();
    };
    let all: Vec<usize> = (0..files.len()).collect();
    let needed = tree.program(lead, [lead].into(), &all);
    let unused = all
        .iter()
        .filter(|file| !needed.contains(file))
        .map(|file| tree.name(*file));
    unused
        .filter(|name| languages.of_file(name).is_some())
        .map(Path::to_owned)
        .collect()
}

impl<'a> Tree<'a> {
    fn name(&self, file: usize) -> &'a Path {
        self.files[file].0
    }

    fn outline(&self, file: usize) -> Option<&'a Outline> {
        self.files[file].1
    }

    /// Adds to `files` all that they need. A source that nothing names can come only from `linkable`.
    pub fn program(
        &self,
        lead: usize,
        mut files: BTreeSet<usize>,
        linkable: &[usize],
    ) -> BTreeSet<usize> {
        let mut pending = Vec::from_iter(files.iter().copied());
        while !pending.is_empty() {
            while let Some(user) = pending.pop() {
                let named = self.named_by(user, linkable).into_iter();
                pending.extend(named.filter(|file| files.insert(*file)));
            }
            pending.extend(self.definer(lead, &files, linkable));
            files.extend(&pending);
        }
        files
    }

    /// The files that a source includes or imports, or the source that goes with a header. Of several
    /// with one name, it means the nearest.
    fn named_by(&self, user: usize, linkable: &[usize]) -> Vec<usize> {
        let Some(outline) = self.outline(user) else {
            return Vec::new();
        };
        let is_named = |file: &usize| outline.names(self.name(*file), self.languages);
        let is_its_source = |file: &usize| {
            outline.is_header()
                && self.name(*file).file_stem() == self.name(user).file_stem()
                && self
                    .outline(*file)
                    .is_some_and(|other| outline.can_link(other))
        };
        let named = (0..self.files.len()).filter(is_named);
        let mut by_name: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for file in named.chain(linkable.iter().copied().filter(is_its_source)) {
            by_name
                .entry(self.name(file).file_name())
                .or_default()
                .push(file);
        }
        let nearest = |mut files: Vec<usize>| {
            let best = files.iter().map(|file| self.nearness(user, *file)).max();
            files.retain(|file| Some(self.nearness(user, *file)) == best);
            files
        };
        by_name.into_values().flat_map(nearest).collect()
    }

    /// The nearest source that defines a function, type or variable which these files mention and lack.
    fn definer(&self, lead: usize, files: &BTreeSet<usize>, linkable: &[usize]) -> Option<usize> {
        let main = self.outline(lead)?;
        let outlines: Vec<&Outline> = files
            .iter()
            .filter_map(|file| self.outline(*file))
            .collect();
        // A header may declare more than the program uses.
        let sources = outlines.iter().filter(|outline| !outline.is_header());
        let mentioned: HashSet<&String> = sources.flat_map(|outline| &outline.mentioned).collect();
        let defined: HashSet<&String> = outlines
            .iter()
            .flat_map(|outline| &outline.defined)
            .collect();
        let is_lacking = |name| mentioned.contains(name) && !defined.contains(name);
        let declared = outlines.iter().flat_map(|outline| &outline.declared);
        let is_stored = |name| outlines.iter().any(|it| it.variables.contains(name));
        let unstored: Vec<&String> = declared
            .filter(|it| mentioned.contains(it) && !is_stored(*it))
            .collect();
        let helps = |file: &usize| {
            let other = self.outline(*file).filter(|other| main.can_link(other));
            other.is_some_and(|other| {
                other.defined.iter().any(is_lacking)
                    || unstored.iter().any(|it| other.variables.contains(*it))
            })
        };
        let helpers = linkable.iter().copied().filter(helps);
        // Of `add.c` and `add_old.c`, the longer name is the copy's.
        let brevity = |file: usize| Reverse((self.name(file).as_os_str().len(), self.name(file)));
        helpers.max_by_key(|file| (self.nearness(lead, *file), brevity(*file)))
    }

    /// How many folders two files have in common.
    fn nearness(&self, a: usize, b: usize) -> usize {
        let pairs = self.name(a).iter().zip(self.name(b));
        pairs.take_while(|(own, others)| own == others).count()
    }
}
