//! Decides which symbolic links of a package may be followed.
//!
//! The format keeps links inside the package, but a contest's repository shares files between its
//! problems. A link to anywhere else could show the user's own files in a report.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Context, Error, Result};

pub struct Boundary {
    /// The real path of the enclosing Git work tree, or else of the package.
    root: PathBuf,
    is_repository: bool,
}

impl Boundary {
    pub fn around(package: &Path) -> Result<Self> {
        let package = package.canonicalize().reading(package)?;
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        // A home folder that is kept in Git is no contest, and holds private files.
        let holds_home = |folder: &Path| home.as_ref().is_some_and(|home| home.starts_with(folder));
        let repository = package
            .ancestors()
            .find(|folder| folder.join(".git").exists());
        Ok(match repository.filter(|folder| !holds_home(folder)) {
            Some(root) => Self {
                root: root.to_owned(),
                is_repository: true,
            },
            None => Self {
                root: package,
                is_repository: false,
            },
        })
    }

    /// Refuses a link that leads outside. A broken link passes, since reading it is an error that names it.
    pub fn check(&self, path: &Path) -> Result<()> {
        let is_inside = |real: PathBuf| {
            real.strip_prefix(&self.root)
                .is_ok_and(|rest| rest.iter().all(|name| name != ".git"))
        };
        if !path.is_symlink() || path.canonicalize().map_or(true, is_inside) {
            return Ok(());
        }
        let place = if self.is_repository {
            "the Git work tree"
        } else {
            "the package"
        };
        Err(Error::usage(format!(
            "{} is a link that leaves {place}; put a copy of its target there",
            path.display()
        )))
    }

    /// Checks `top` and all beneath it, except for names that are never read. Returns the files.
    pub fn files_beneath(
        &self,
        top: &Path,
        is_unread: impl Fn(&OsStr) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let (mut files, mut entered) = (Vec::new(), HashSet::new());
        let mut walk = WalkDir::new(top).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let (path, is_folder) = match entry {
                Ok(entry) => (entry.path().to_owned(), entry.path().is_dir()),
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => match error.path() {
                    // A broken link stays in, so that reading it is an error that names it.
                    Some(path) if !path.exists() => (path.to_owned(), false),
                    _ => return Err(error).reading(top),
                },
            };
            let is_read = path == top || !is_unread(path.file_name().unwrap_or_default());
            if is_read {
                self.check(&path)?;
            }
            if !is_folder {
                files.extend(is_read.then_some(path));
            } else if !is_read || !entered.insert(path.canonicalize().reading(&path)?) {
                walk.skip_current_dir();
            }
        }
        files.sort();
        Ok(files)
    }
}
