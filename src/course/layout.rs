//! Sorts the entries of a download by student, from their names alone.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::canvas;
use super::item::Item;
use super::names::{self, Label};
use super::record::Platform;
use super::role::{is_other_archive, is_project_file, is_sheet};
use super::task::Task;
use super::upload::{Handin, Upload};
use crate::engine::Request;
use crate::error::Result;
use crate::sources::is_code;

/// How many folders may wrap a class.
const MOST_WRAPPERS: usize = 4;
/// If this many files would all be one Canvas student's, they are a class whose names begin alike.
const LIKELY_CLASS: usize = 5;

/// The entries of a class's folder or zip.
pub struct Listing {
    /// The name of the folder that holds them.
    pub folder: String,
    /// The outermost of the folders that wrap them, if any do.
    pub wrapper: Option<String>,
    pub items: Vec<Item>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Id(String),
    /// Only a platform's id tells that work in two downloads is by one student.
    Name {
        download: usize,
        name: String,
    },
}

pub struct Layout<'a> {
    request: &'a Request,
    task: Task<'a>,
    pub platform: Option<Platform>,
    pub handins: Vec<Handin>,
    /// The entries whose names tell no student.
    pub ownerless: Vec<PathBuf>,
    positions: HashMap<Key, usize>,
    downloads: usize,
}

impl<'a> Layout<'a> {
    pub fn new(request: &'a Request, task: Task<'a>) -> Self {
        Self {
            request,
            task,
            platform: None,
            handins: Vec::new(),
            ownerless: Vec::new(),
            positions: HashMap::new(),
            downloads: 0,
        }
    }

    /// What `folder` holds, beneath the folders that only wrap it.
    pub fn unwrapped(&self, folder: &Item) -> Result<Listing> {
        let mut listing = Listing {
            folder: folder.name.clone(),
            wrapper: None,
            items: folder.children(self.request.engine.encoding)?,
        };
        for _ in 0..MOST_WRAPPERS {
            let mut work = listing.items.iter().filter(|item| !self.is_teachers(item));
            let (Some(only), None) = (work.next(), work.next()) else {
                break;
            };
            let is_students = self.labels(&listing).iter().any(Option::is_some);
            if !only.is_folder || is_students || self.is_named_after_a_problem(only) {
                break;
            }
            listing = Listing {
                folder: only.name.clone(),
                wrapper: listing.wrapper.clone().or_else(|| Some(only.name.clone())),
                items: only.children(self.request.engine.encoding)?,
            };
        }
        Ok(listing)
    }

    /// Whether it is a file that is nobody's work.
    pub fn is_teachers(&self, item: &Item) -> bool {
        let name = Path::new(&item.name);
        self.task.ignores(name) || (!item.is_folder && (is_sheet(name) || is_project_file(name)))
    }

    /// A zip counts as the folder that it unpacks to.
    pub fn problems_of(&self, name: &str, item: &Item) -> Vec<usize> {
        match item.is_zip() {
            true => self
                .task
                .claimed_by(&Path::new(name).with_extension(""), true),
            false => self.task.claimed_by(Path::new(name), item.is_folder),
        }
    }

    pub fn is_named_after_a_problem(&self, item: &Item) -> bool {
        self.task.assignment().is_some() && !self.problems_of(&item.name, item).is_empty()
    }

    /// What a platform wrote into the name of each item.
    pub fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        let items = listing.items.iter();
        let moodle: Vec<_> = items
            .clone()
            .map(|item| names::moodle(&item.name))
            .collect();
        if moodle.iter().any(Option::is_some) {
            return moodle;
        }
        let canvas = canvas::labels(&Vec::from_iter(items.clone().map(|item| &*item.name)));
        if self.is_canvas(&listing.items, &canvas) {
            return canvas;
        }
        let repository =
            |item: &Item| names::classroom(&listing.folder, &item.name).filter(|_| item.is_folder);
        items.map(repository).collect()
    }

    /// Any name with two numbers in it reads like Canvas's, so the names must also make sense together.
    fn is_canvas(&self, items: &[Item], labels: &[Option<Label>]) -> bool {
        let pairs = items.iter().zip(labels);
        let others = pairs.filter(|(item, label)| label.is_none() && self.may_be_work(item));
        let (mut students, mut files) = (HashMap::new(), HashMap::new());
        let is_consistent = items.iter().zip(labels).all(|(item, label)| {
            let Some(label) = label else { return true };
            // An unpacked zip or a build product has the ids of the file that it was made from.
            let is_upload = !item.is_folder && self.may_be_work(item);
            let file = files.entry((&label.id, label.attachment));
            *students.entry(&label.id).or_insert(&label.student) == &label.student
                && (!is_upload || *file.or_insert(&label.original) == &label.original)
        });
        let count = labels.iter().flatten().count();
        let names: HashSet<_> = students.values().collect();
        // Canvas renames a file whose name its student has used before, so it does not repeat most names.
        let named = labels.iter().flatten().map(|it| (&it.id, &it.original));
        let repeats_names = 2 * named.collect::<HashSet<_>>().len() <= count;
        let is_many = count >= LIKELY_CLASS && self.task.assignment().is_none();
        let says_late = labels.iter().flatten().any(|it| it.late == Some(true));
        let begin_alike = names.len() == 1 && !says_late && (is_many || repeats_names);
        is_consistent && !begin_alike && count > 0 && count >= others.count()
    }

    pub fn may_be_work(&self, item: &Item) -> bool {
        let name = Path::new(&item.name);
        item.is_folder
            || item.is_zip()
            || is_other_archive(name)
            || is_code(name, &self.request.engine.languages)
    }

    /// Adds the students of the class at `path`. Where there are several, reports name entries in full.
    pub fn add_class(&mut self, listing: Listing, path: &Path, names_in_full: bool) {
        self.downloads += 1;
        let labels = self.labels(&listing);
        let unlabelled = listing
            .items
            .iter()
            .zip(&labels)
            .filter(|(_, label)| label.is_none());
        let plain_names: HashSet<String> = unlabelled
            .filter_map(|(item, _)| Some(self.plain_student(item)?.0))
            .collect();
        for (item, label) in listing.items.into_iter().zip(labels) {
            // A plain folder's rows are named as its entries are spelled on the disk.
            let spelling = item
                .path()
                .and_then(Path::file_name)
                .filter(|_| label.is_none());
            let spelling = spelling.filter(|_| self.task.assignment().is_none());
            let name = PathBuf::from(spelling.unwrap_or(item.name.as_ref()));
            let mut upload = Upload::new(item, path.join(&name));
            if !names_in_full {
                upload.shown = name;
            }
            if let Some(label) = label {
                self.platform.get_or_insert(label.platform);
                upload.original = label.original.clone();
                upload.label = Some(label.clone());
                self.add(label.student, label.id, upload);
            } else if self.task.assignment().is_none() {
                self.add_student(upload.shown.to_string_lossy().into(), vec![upload]);
            } else if !self.is_teachers(&upload.item) {
                let item = &upload.item;
                match self
                    .plain_student(item)
                    .or_else(|| known_student(&item.name, &plain_names))
                {
                    Some((name, original)) => self.add(name, None, Upload { original, ..upload }),
                    None => self.ownerless.push(upload.shown),
                }
            }
        }
    }

    /// The student and the original name of `student07_sum.c`, `student07.zip` or `student07/`.
    pub fn plain_student(&self, item: &Item) -> Option<(String, String)> {
        let name = Path::new(&item.name);
        let stem = || {
            item.name
                .split_once(".tar.")
                .map(|(stem, _)| stem)
                .or(name.file_stem()?.to_str())
        };
        self.flat_name(item).or_else(|| {
            if item.is_folder {
                Some((item.name.clone(), String::new()))
            } else if item.is_zip()
                || is_other_archive(name)
                || (self.task.takes_any_name()
                    && (self.may_be_work(item) || item.may_be_runnable()))
            {
                Some((stem()?.into(), item.name.clone()))
            } else {
                None
            }
        })
    }

    /// Splits `student07_sum.c` before the name of its problem.
    pub fn flat_name(&self, item: &Item) -> Option<(String, String)> {
        // The name of a student's folder may well end in a word that is a problem's name too.
        let is_container = item.is_folder || item.is_zip();
        let separators: &[char] = if is_container {
            &['_']
        } else {
            &['_', '-', ' ', '.']
        };
        let claims =
            splits(&item.name, separators).map(|split| (self.problems_of(split.1, item), split));
        let claims: Vec<_> = claims
            .filter(|(problems, _)| !problems.is_empty())
            .collect();
        let whole = self.problems_of(&item.name, item);
        let (longest, _) = claims
            .first()
            .filter(|(first, _)| whole.is_empty() || *first == whole)?;
        // A glob that begins with `*` would take in a part of the student's name.
        let (_, (student, original)) = claims.iter().rfind(|(problems, _)| problems == longest)?;
        Some((
            student.trim_end_matches(separators).into(),
            (*original).into(),
        ))
    }

    pub fn add_student(&mut self, name: String, uploads: Vec<Upload>) {
        self.handins.push(Handin {
            name,
            id: None,
            uploads,
        });
    }

    fn add(&mut self, name: String, id: Option<String>, upload: Upload) {
        // Moodle numbers its groups apart from its students, so the name is part of the key.
        let key = match &id {
            Some(id) => Key::Id(format!("{id} {name}")),
            None => Key::Name {
                download: self.downloads,
                // Students spell their own names in more than one way.
                name: name.to_lowercase().replace(['_', '-', '.'], " "),
            },
        };
        let position = *self.positions.entry(key).or_insert(self.handins.len());
        match self.handins.get_mut(position) {
            Some(handin) => handin.uploads.push(upload),
            None => self.handins.push(Handin {
                name,
                id,
                uploads: vec![upload],
            }),
        }
    }
}

/// The owner of `student07_util.h` or `student07.pdf`, if other names tell of that student.
fn known_student(name: &str, students: &HashSet<String>) -> Option<(String, String)> {
    let splits: Vec<_> = splits(name, &['_', '-', ' ', '.']).collect();
    let (student, rest) = splits
        .iter()
        .rfind(|(student, _)| students.contains(*student))?;
    let original = if rest.contains('.') { rest } else { name };
    Some(((*student).into(), original.into()))
}

/// Each way to cut a name in two at a separator, from left to right.
fn splits<'a>(name: &'a str, separators: &'a [char]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let places = name.match_indices(separators).filter(|(at, _)| *at > 0);
    places.map(|(at, separator)| (&name[..at], &name[at + separator.len()..]))
}
