//! A file or folder of a download. One inside a zip can be listed without being unpacked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::role::is_project_file;
use crate::error::{Context, Result};
use crate::problem::{Archive, Bounds, entries};
use crate::sources::{is_clutter, is_runnable};
use crate::text::Encoding;
use crate::units::ByteSize;

/// All that one student's archives may unpack to together.
pub const STUDENT_BOUNDS: Bounds = Bounds {
    size: ByteSize::mib(256),
    entries: 10_000,
    ..Bounds::WIDEST
};

#[derive(Clone)]
pub struct Item {
    /// Composed, since macOS stores the letters of Hangul one by one.
    pub name: String,
    pub is_folder: bool,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    /// The indices of its entries, with their names from the item's folder on.
    Zip(Rc<RefCell<Archive>>, Vec<(usize, String)>),
}

/// What may still be unpacked.
pub struct Room {
    bounds: Bounds,
    bytes: u64,
    entries: usize,
}

impl Room {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            bytes: bounds.size.0,
            entries: bounds.entries,
        }
    }
}

impl Item {
    pub fn on_disk(path: &Path, encoding: Encoding) -> Self {
        let name = encoding.decode(path.file_name().unwrap_or_default().as_bytes());
        Self {
            name: name.nfc().collect(),
            is_folder: path.is_dir() && !path.is_symlink(),
            place: Place::Disk(path.into()),
        }
    }

    /// What the user named, who may well name it through a link.
    pub fn named(path: &Path, encoding: Encoding) -> Result<Self> {
        let real = path.canonicalize().reading(path)?;
        let spelled = if path.file_name().is_some() {
            path
        } else {
            &real
        };
        Ok(Self {
            name: Self::on_disk(spelled, encoding).name,
            ..Self::on_disk(&real, encoding)
        })
    }

    /// A zip as a folder that is named after it.
    pub fn open_zip(path: &Path, encoding: Encoding) -> Result<Self> {
        let file = File::open(path).reading(path)?;
        let mut archive = Archive::open(file, Bounds::WIDEST, encoding)?;
        let names = archive.names()?.into_iter();
        let composed = names.map(|name| name.trim_start_matches("./").nfc().collect());
        Ok(Self {
            name: Self::on_disk(&path.with_extension(""), encoding).name,
            is_folder: true,
            place: Place::Zip(Rc::new(archive.into()), composed.enumerate().collect()),
        })
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Disk(path) => Some(path),
            Place::Zip(..) => None,
        }
    }

    pub fn is_zip(&self) -> bool {
        !self.is_folder && self.name.to_lowercase().ends_with(".zip")
    }

    /// Whether it is a binary, a script or a jar. Inside a zip only its name can tell.
    pub fn may_be_runnable(&self) -> bool {
        let name = Path::new(&self.name);
        let is_named_so = name.extension().is_none_or(|it| it == "jar" || it == "pyz");
        self.path().map_or(
            !self.is_folder && is_named_so && !is_project_file(name),
            is_runnable,
        )
    }

    /// What a folder holds, less clutter, in the order of the names.
    pub fn children(&self, encoding: Encoding) -> Result<Vec<Self>> {
        let (archive, inside) = match &self.place {
            Place::Disk(path) => {
                let paths = entries(path)?.into_iter();
                return Ok(paths.map(|path| Self::on_disk(&path, encoding)).collect());
            }
            Place::Zip(archive, inside) => (archive, inside),
        };
        let mut groups: BTreeMap<(&str, bool), Vec<(usize, String)>> = BTreeMap::new();
        for (index, name) in inside {
            let (key, rest) = match name.split_once('/') {
                _ if name.trim_matches('/').is_empty() => continue,
                // It keeps its whole name, for which unpacking will refuse it.
                Some(("" | "..", _)) => ((&**name, false), ""),
                Some((first, _)) if is_clutter(first.as_ref()) => continue,
                Some((first, rest)) => ((first, true), rest.trim_start_matches('/')),
                None if is_clutter(name.as_ref()) => continue,
                None => ((&**name, false), ""),
            };
            groups.entry(key).or_default().push((*index, rest.into()));
        }
        let child = |((name, is_folder), inside): ((&str, bool), _)| Self {
            name: name.into(),
            is_folder,
            place: Place::Zip(Rc::clone(archive), inside),
        };
        let mut children: Vec<Self> = groups.into_iter().map(child).collect();
        children.sort_by(|a, b| natord::compare(&a.name, &b.name));
        Ok(children)
    }

    /// Its path, after it was unpacked into `folder` if it had to be.
    pub fn fetch(&self, folder: &Path, room: &mut Room) -> Result<PathBuf> {
        let (archive, inside) = match &self.place {
            Place::Disk(path) => return Ok(path.clone()),
            Place::Zip(archive, inside) => (archive, inside),
        };
        let mut links = Vec::new();
        std::fs::create_dir_all(folder).writing(folder)?;
        for (index, rest) in inside.iter().filter(|(_, rest)| is_wanted(rest)) {
            let left = room.entries.checked_sub(1);
            room.entries = left.ok_or_else(|| room.bounds.too_many())?;
            let name = if self.is_folder { rest } else { &self.name };
            let mut archive = archive.borrow_mut();
            links.extend(archive.write(*index, (folder, name), room.bounds, &mut room.bytes)?);
        }
        for mut link in links {
            // A link to itself leads nowhere, and is refused later like any link on the disk.
            link.target = link.path.file_name().unwrap_or_default().into();
            link.make()?;
        }
        Ok(match self.is_folder {
            true => folder.into(),
            false => folder.join(&self.name),
        })
    }
}

/// Clutter would only use up the room.
fn is_wanted(name: &str) -> bool {
    let is_hidden = |part: &str| ![".", ".."].contains(&part) && is_clutter(OsStr::new(part));
    !name.split('/').any(is_hidden)
}
