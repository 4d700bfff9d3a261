//! Writes an export in one step, and only over nothing or over an earlier export that is unchanged.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::files::Files;
use crate::atomic_file;
use crate::blob::Blob;
use crate::error::{Error, Result};

/// Where a folder keeps its seal. A zip has it as its comment, and a text as its last line.
/// The file is not hidden, since problemtools takes such a name for an error.
const SEAL: &str = "hideseek-export.txt";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Folder,
    Zip,
    Text(Syntax),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Cpp,
    Html,
}

pub fn is_zip(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ending == "zip" || ending == "kpp"
}

pub struct Destination<'a> {
    path: &'a Path,
    form: Form,
}

impl<'a> Destination<'a> {
    /// A folder, or a zip if it is named like one.
    pub fn for_files(path: &'a Path) -> Result<Self> {
        let form = if is_zip(path) {
            Form::Zip
        } else {
            Form::Folder
        };
        Self { path, form }.checked()
    }

    /// One file.
    pub fn for_text(path: &'a Path, syntax: Syntax) -> Result<Self> {
        let form = Form::Text(syntax);
        Self { path, form }.checked()
    }

    fn checked(self) -> Result<Self> {
        let is_free = match self.path.metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => !self.path.is_symlink(),
            Err(cause) => return Err(self.unwritable(cause)),
            Ok(found) => match self.form {
                Form::Folder if found.is_dir() => is_own_folder(self.path),
                Form::Zip if found.is_file() => is_own_zip(self.path),
                Form::Text(_) if found.is_file() => self.is_own_text(),
                // A stream such as /dev/stdout holds nothing to lose.
                Form::Text(_) => Ok(!found.is_dir()),
                _ => Ok(false),
            }
            .unwrap_or(false),
        };
        if !is_free {
            return Err(Error::usage(format!(
                "{} exists, and holds something that `export` did not write; remove it, or choose another --out",
                self.path.display()
            )));
        }
        Ok(self)
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        if cause.kind() == io::ErrorKind::Interrupted {
            return Error::interrupted();
        }
        Error::usage(format!("cannot write {}: {cause}", self.path.display()))
    }

    pub fn write_text(self, text: &str) -> Result<()> {
        let this = self.checked()?;
        let sealed = this
            .text_seal(text)
            .and_then(|seal| this.replace(|file| write!(file, "{text}{seal}")));
        sealed.map_err(|cause| this.unwritable(cause))
    }

    fn replace(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        atomic_file::replace(self.path, write)
    }

    fn text_seal(&self, text: &str) -> io::Result<String> {
        let mut files = Files::default();
        files.add_text("", text.into());
        Ok(match self.form {
            Form::Text(Syntax::Html) => format!("<!-- {} -->\n", files.seal()?.trim_end()),
            _ => format!("// {}", files.seal()?),
        })
    }

    fn is_own_text(&self) -> io::Result<bool> {
        let text = fs::read_to_string(self.path)?;
        let last_line = text.trim_end().rfind('\n').map_or(0, |end| end + 1);
        let (body, seal) = text.split_at(last_line);
        Ok(text.is_empty() || self.text_seal(body)? == seal)
    }

    pub fn write(self, files: &Files, is_cancelled: &dyn Fn() -> bool) -> Result<()> {
        // Making the tests may have taken minutes.
        let this = self.checked()?;
        let go_on = || match is_cancelled() {
            true => Err(io::ErrorKind::Interrupted.into()),
            false => Ok(()),
        };
        let written = match this.form {
            Form::Zip => this.replace(|file| write_zip(file, files, &go_on)),
            _ => write_folder(this.path, files, &go_on),
        };
        written.map_err(|cause| this.unwritable(cause))
    }
}

fn is_own_folder(path: &Path) -> io::Result<bool> {
    let Ok(seal) = fs::read_to_string(path.join(SEAL)) else {
        return Ok(path.read_dir()?.next().is_none());
    };
    let mut files = Files::default();
    for entry in walkdir::WalkDir::new(path).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(path).map_err(io::Error::other)?;
        if entry.file_type().is_dir() || name == Path::new(SEAL) {
            continue;
        }
        if !entry.file_type().is_file() {
            return Ok(false);
        }
        files.add(name, Blob::open(entry.path())?);
    }
    Ok(files.seal()? == seal)
}

fn is_own_zip(path: &Path) -> io::Result<bool> {
    let mut archive = ZipArchive::new(File::open(path)?)?;
    let seal = archive.comment().to_vec();
    if seal.is_empty() {
        return Ok(false);
    }
    let mut files = Files::default();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        if !entry.is_dir() {
            let name = entry.enclosed_name().unwrap_or_default();
            files.add(
                name,
                Blob::written_by(|sink| io::copy(&mut entry, sink).map(drop))?,
            );
        }
    }
    Ok(files.seal()?.as_bytes() == seal)
}

type GoOn<'a> = &'a dyn Fn() -> io::Result<()>;

fn write_zip(file: &mut File, files: &Files, go_on: GoOn) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(file));
    // DOMjudge takes a validator's folder from its first file, and finds a submission of several files
    // only by an entry for its folder.
    let mut entries = Vec::from_iter(&files.contents);
    entries.sort_by_key(|(path, _)| path.parent());
    let mut folders = std::collections::BTreeSet::new();
    for (path, contents) in entries {
        go_on()?;
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        let above = Vec::from_iter(path.ancestors().skip(1));
        for folder in above.into_iter().rev().skip(1) {
            if folders.insert(folder) {
                zip.add_directory(folder.to_string_lossy(), options)?;
            }
        }
        let options = options
            .unix_permissions(if files.executables.contains(path) {
                0o755
            } else {
                0o644
            })
            .large_file(contents.size() >= u64::from(u32::MAX / 2));
        zip.start_file(path.to_string_lossy(), options)?;
        contents.write_to(&mut zip)?;
    }
    zip.set_comment(files.seal()?)?;
    zip.finish()?.flush()
}

fn write_folder(path: &Path, files: &Files, go_on: GoOn) -> io::Result<()> {
    let path: PathBuf = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let parent = path.parent().unwrap_or(&path);
    fs::create_dir_all(parent)?;
    let staging = tempfile::Builder::new()
        .prefix(".hideseek-")
        .tempdir_in(parent)
        // The full error would name a temporary folder that the user never asked for.
        .map_err(|error| error.kind())?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    for (name, contents) in &files.contents {
        go_on()?;
        let target = new.join(name);
        fs::create_dir_all(target.parent().unwrap_or(&new))?;
        let mut file = File::create(&target)?;
        contents.write_to(&mut file)?;
        if files.executables.contains(name) {
            file.set_permissions(Permissions::from_mode(0o755))?;
        }
    }
    fs::write(new.join(SEAL), files.seal()?)?;
    if path.exists() {
        fs::rename(&path, &old)?;
    }
    fs::rename(&new, &path).inspect_err(|_| _ = fs::rename(&old, &path))
}
