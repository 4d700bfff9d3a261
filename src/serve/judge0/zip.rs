//! The zip of `additional_files`.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::engine::Files;
use crate::problem::{Bounds, Unzipped, unzip};
use crate::text;
use crate::units::ByteSize;

/// Judge0 has this limit for each file, and none for their sum.
pub const LARGEST_FILE: ByteSize = ByteSize::kib(10240);
const BOUNDS: Bounds = Bounds {
    size: ByteSize::mib(32),
    entries: 4096,
    depth: 32,
};
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 1024;

/// The zip's files, or what is wrong with it. `source_file` is a name that no folder may have.
pub fn unpack(zip: &[u8], source_file: &str) -> Result<Files, String> {
    // The advice that ends the reader's messages is for a user of the command line.
    let without_advice = |message: &str| {
        message
            .rsplit_once("; ")
            .map_or(message, |it| it.0)
            .to_owned()
    };
    let entries = unzip(zip, BOUNDS).map_err(|error| without_advice(&error.message))?;
    let fault = |path: &Path, what: &str| {
        format!("{} {what}", text::visible(path.as_os_str().as_bytes(), 200))
    };
    let (mut files, mut folders) = (Files::new(), Vec::new());
    for (path, entry) in entries {
        match entry {
            _ if !is_possible(&path) => return Err(fault(&path, "is not a possible file name")),
            Unzipped::Link => return Err(fault(&path, "is a symbolic link; zip the file itself")),
            Unzipped::File(bytes) if bytes.len() as u64 > LARGEST_FILE.0 => {
                return Err(fault(&path, &format!("is larger than {LARGEST_FILE}")));
            }
            Unzipped::File(bytes) => _ = files.entry(path).or_insert(bytes),
            Unzipped::Folder => folders.push(path),
        }
    }
    // A working directory is made of files, so an empty folder needs one. Inner folders come first.
    folders.sort_by(|a, b| b.cmp(a));
    for folder in folders {
        let first = files.range(folder.clone()..).next();
        if !first.is_some_and(|(name, _)| name.starts_with(&folder)) {
            files.insert(folder.join(".keep"), Vec::new());
        }
    }
    let is_file = |path: &&Path| files.contains_key(*path) || *path == Path::new(source_file);
    let clash = (files.keys()).find_map(|name| name.ancestors().skip(1).find(is_file));
    match clash {
        Some(path) => Err(fault(path, "is both a file and a folder")),
        None => Ok(files),
    }
}

fn is_possible(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    bytes.len() <= LONGEST_PATH
        && !bytes.contains(&0)
        && path.iter().all(|name| name.len() <= LONGEST_NAME)
}
