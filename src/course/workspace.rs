//! The temporary folder in which students' work is unpacked and their programs are put together.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::engine::Request;
use crate::error::{Context, Error, Result};
use crate::problem::Bounds;
use crate::temporary::TemporaryFolder;
use crate::units::ByteSize;

/// Holds one student's unpacked archives at a time.
const UNPACKED: &str = "unpacked";

pub struct Workspace<'a> {
    request: &'a Request,
    /// It is made when it is first needed.
    folder: Option<TemporaryFolder>,
    folders_made: usize,
    classes: HashMap<Option<PathBuf>, usize>,
    /// What each student's programs may take. The shares are equal, so nobody can use up another's.
    pub share: ByteSize,
    /// What is left of the current student's share.
    left: u64,
}

impl<'a> Workspace<'a> {
    pub fn new(request: &'a Request, students: usize) -> Self {
        let share = ByteSize(Bounds::WIDEST.size.0 / students.max(16) as u64);
        Self {
            request,
            folder: None,
            folders_made: 0,
            classes: HashMap::new(),
            share,
            left: share.0,
        }
    }

    fn root(&mut self) -> Result<PathBuf> {
        if let Some(folder) = &self.folder {
            return Ok(folder.path().into());
        }
        // Ctrl-C must not end the process before the folder is removed.
        self.request.cancel_on_signals()?;
        let root = self.folder.insert(TemporaryFolder::new()?).path();
        self.request.keep_secret(root);
        Ok(root.into())
    }

    /// A path for a new folder that lasts until the next student.
    pub fn for_unpacking(&mut self) -> Result<PathBuf> {
        self.new_folder(UNPACKED)
    }

    /// A lasting folder for the loose files of the class at this path.
    pub fn shared_folder(&mut self, class: Option<&Path>) -> Result<PathBuf> {
        let count = self.classes.len();
        let number = *self
            .classes
            .entry(class.map(Path::to_owned))
            .or_insert(count);
        Ok(self.root()?.join(format!("class-{number}")))
    }

    fn new_folder(&mut self, parent: &str) -> Result<PathBuf> {
        self.folders_made += 1;
        Ok(self
            .root()?
            .join(parent)
            .join(self.folders_made.to_string()))
    }

    pub fn finish_student(&mut self) -> Result<()> {
        self.left = self.share.0;
        let unpacked = self.folder.as_ref().map(|root| root.path().join(UNPACKED));
        match unpacked.filter(|folder| folder.exists()) {
            _ if self.request.is_cancelled() => Err(Error::interrupted()),
            Some(folder) => fs::remove_dir_all(&folder).writing(&folder),
            None => Ok(()),
        }
    }

    /// Copies a program's files, given by name and path, into a folder of their own. Returns that
    /// folder and the copies.
    pub fn put_together(&mut self, files: &[(&Path, &Path)]) -> Result<(PathBuf, Vec<PathBuf>)> {
        let folder = self.new_folder("programs")?;
        let mut top = files.first().and_then(|(name, _)| name.parent());
        while top.is_some_and(|top| !files.iter().all(|(name, _)| name.starts_with(top))) {
            top = top.and_then(Path::parent);
        }
        let mut copies = Vec::new();
        for &(name, path) in files {
            let size = path.metadata().reading(name)?.len();
            self.left = self.left.checked_sub(size).ok_or_else(|| {
                Error::usage(format!(
                    "the student's programs take more than {}, which is the limit in a class of this size; grade them alone",
                    self.share
                ))
            })?;
            let copy = folder.join(
                top.and_then(|top| name.strip_prefix(top).ok())
                    .unwrap_or(name),
            );
            let made = fs::create_dir_all(copy.parent().unwrap_or(&folder));
            if made.is_err() || copy.exists() {
                let name = name.display();
                return Err(Error::usage(format!(
                    "two files would both be {name}; keep one"
                )));
            }
            fs::File::open(path).reading(name)?;
            fs::copy(path, &copy).writing(&copy)?;
            copies.push(copy);
        }
        Ok((folder, copies))
    }

    pub fn into_folder(self) -> Option<TemporaryFolder> {
        self.folder
    }
}
