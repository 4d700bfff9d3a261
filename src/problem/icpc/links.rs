//! Decides which symbolic links of a package may be followed.
//!
//! The format keeps links inside the package, but a contest's repository shares files between its
//! problems. A link to anywhere else could show the user's own files in a report.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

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
        let (mut pending, mut files) = (vec![top.to_owned()], Vec::new());
        let mut entered = HashSet::new();
        while let Some(path) = pending.pop() {
            self.check(&path)?;
            if !path.is_dir() {
                files.push(path);
            } else if entered.insert(path.canonicalize().reading(&path)?) {
                for entry in path.read_dir().reading(&path)? {
                    let entry = entry.reading(&path)?;
                    if !is_unread(&entry.file_name()) {
                        pending.push(entry.path());
                    }
                }
            }
        }
        files.sort();
        Ok(files)
    }
}
