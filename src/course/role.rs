//! Tells the files that may be solutions from those that merely come along with them.

use std::path::Path;

use crate::engine::Languages;
use crate::error::Result;
use crate::sources::{MOST_BYTES, Outline, is_code, is_library, is_program};
use crate::text;

const OTHER_ARCHIVES: [&str; 10] = [
    "7z", "alz", "bz2", "egg", "gz", "rar", "tar", "tgz", "xz", "zst",
];
/// The extensions of what editors and compilers make of a source.
const BY_PRODUCTS: [&str; 19] = [
    "a", "bak", "class", "d", "exp", "gch", "idb", "ilk", "lib", "o", "obj", "orig", "pch", "pdb",
    "ppu", "pyc", "swp", "tlog", "tmp",
];
const PROJECT_EXTENSIONS: [&str; 17] = [
    "cbp",
    "cmake",
    "code-workspace",
    "csproj",
    "depend",
    "dev",
    "filters",
    "gradle",
    "iml",
    "kts",
    "layout",
    "lock",
    "mk",
    "sln",
    "suo",
    "user",
    "vcxproj",
];
/// These count with any extension that is not a source's.
const PROJECT_STEMS: [&str; 9] = [
    "copying",
    "dockerfile",
    "gnumakefile",
    "gradlew",
    "licence",
    "license",
    "makefile",
    "mvnw",
    "readme",
];
const PROJECT_NAMES: [&str; 12] = [
    "cargo.toml",
    "cmakelists.txt",
    "desktop.ini",
    "go.mod",
    "go.sum",
    "gradle.properties",
    "package-lock.json",
    "package.json",
    "pom.xml",
    "pyproject.toml",
    "requirements.txt",
    "thumbs.db",
];
/// Folders whose files, but for sources, all come from a build.
const BUILD_FOLDERS: [&str; 9] = [
    "bin", "build", "debug", "gradle", "obj", "out", "release", "target", "x64",
];

pub enum FileRole {
    /// A source or a header.
    Code(Box<Outline>),
    /// A binary, a jar, or a script without an extension.
    Executable,
    /// An editor's backup, an object file and the like.
    ByProduct,
    /// What any repository or IDE has, such as a README.
    ProjectFile,
    Other,
}

impl FileRole {
    /// `name` is the file's path within the student's work.
    pub fn of(name: &Path, path: &Path, languages: &Languages) -> Result<Self> {
        let file_name = lowercase(name.file_name());
        let is_built = |folder: &Path| BUILD_FOLDERS.contains(&&*lowercase(folder.file_name()));
        let is_installed =
            || name.parent().is_some_and(|it| it.ends_with("bin")) && is_program(path, languages);
        Ok(if is_code(name, languages) {
            let bytes = text::read_bytes(path, MOST_BYTES)?;
            Self::Code(Outline::new(name, bytes, languages).into())
        } else if is_project_file(name) {
            Self::ProjectFile
        } else if BY_PRODUCTS.contains(&&*lowercase(name.extension()))
            || file_name.ends_with(['~', '#'])
            || file_name.starts_with("~$")
            || is_library(path)
            || (name.ancestors().skip(1).any(is_built) && !is_installed())
        {
            Self::ByProduct
        } else if is_program(path, languages) {
            Self::Executable
        } else {
            Self::Other
        })
    }
}

pub fn is_project_file(name: &Path) -> bool {
    PROJECT_STEMS.contains(&&*lowercase(name.file_stem()))
        || PROJECT_NAMES.contains(&&*lowercase(name.file_name()))
        || PROJECT_EXTENSIONS.contains(&&*lowercase(name.extension()))
}

/// Whether it is an archive, but no zip.
pub fn is_other_archive(name: &Path) -> bool {
    OTHER_ARCHIVES.contains(&&*lowercase(name.extension()))
}

/// A roster or a gradebook, which a teacher may keep beside the students' work.
pub fn is_sheet(name: &Path) -> bool {
    ["csv", "tsv"].contains(&&*lowercase(name.extension()))
}

fn lowercase(part: Option<&std::ffi::OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().to_lowercase()
}
