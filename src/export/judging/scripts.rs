//! Wraps a problem's own programs in `build` and `run` scripts that speak the Kattis protocol.
//!
//! Judges keep no folders inside a validator, so all files lie side by side and `build` puts them back.

use std::collections::HashSet;
use std::path::Path;

use super::commands::{self, quoted, quoted_path};
use super::file::File;
use crate::check::{Dialect, Protocol};
use crate::engine::{EXECUTABLE, SCRIPT, Source};

/// One of the programs in a validator's folder.
pub struct Part {
    /// Of its folder, and of the shell function that starts it.
    pub name: String,
    pub source: Source,
    pub protocol: Protocol,
    pub dialect: Option<Dialect>,
    pub is_interactor: bool,
}

impl Part {
    /// Whether it speaks the Kattis protocol, and so may write the file of this name that its source spells out.
    pub fn is_kattis_naming(&self, file: &str) -> bool {
        let mut texts = self.source.files.values();
        self.protocol == Protocol::Kattis
            && texts.any(|text| memchr::memmem::find(text, file.as_bytes()).is_some())
    }
}

const HERE: &str = "here=$(cd \"$(dirname \"$0\")\" && pwd) || exit 1\n";
const STACK: &str = "ulimit -s \"$(ulimit -H -s)\" 2>/dev/null\n";

/// The files of an output validator that asks each part in turn.
pub fn output_validator(parts: &[Part], full_points: Option<f64>) -> Vec<File> {
    let mut body = "# shellcheck source=/dev/null\n. \"$here/adapter.sh\" || exit 1\n".to_owned();
    if let Some(points) = full_points {
        body += &format!("export full_points={points}\n");
    }
    body += "begin \"$@\"\n";
    for part in parts {
        let judge = match part.protocol {
            _ if part.dialect == Some(Dialect::DmojInteractor) => "dmoj_interactor",
            Protocol::Testlib if part.is_interactor => "testlib_interactor",
            Protocol::Testlib => "testlib_checker",
            Protocol::Cms => "cms_checker",
            Protocol::Kattis if part.is_interactor => "kattis_interactor",
            Protocol::Kattis => "kattis_checker",
        };
        let signs = part.source.language.crashes.iter();
        let signs: String = signs.map(|sign| format!(" {}", quoted(sign))).collect();
        body += &format!("{judge} {}{signs}\n", part.name);
    }
    let mut files = wrapped(parts, &(body + "exit 42\n"));
    files.push(File::plain("adapter.sh", include_str!("adapter.sh")));
    files
}

pub fn input_validator(part: &Part, drops_arguments: bool) -> Vec<File> {
    let arguments = if drops_arguments { "" } else { " \"$@\"" };
    let call = format!("{}{arguments}", part.name);
    let body = match part.protocol {
        Protocol::Kattis if !drops_arguments => return kattis_program(part),
        Protocol::Kattis => call + "\n",
        _ => format!(
            "({call})\ncode=$?\n((code == 0)) && exit 42\n\
             # A bad memory access is the validator's own fault, and says nothing about the input.\n\
             ((code == 135 || code == 139)) && kill -s SEGV $$\nexit 43\n"
        ),
    };
    wrapped(std::slice::from_ref(part), &body)
}

/// The program's own files, with scripts only if a judge might not build it as it is built here.
pub fn kattis_program(part: &Part) -> Vec<File> {
    let source = &part.source;
    let is_scripted = source.language.id == "scripts";
    let is_known = match source.language.id.as_str() {
        "c" | "cpp" | "python" => {
            let is_header = |name: &Path| name.extension().is_some_and(|it| it == "h");
            let has_usual_name = ["c", "cpp", "cc", "py"].map(Path::new).map(Path::as_os_str);
            source
                .main
                .extension()
                .is_some_and(|it| has_usual_name.contains(&it))
                && source
                    .files
                    .keys()
                    .all(|name| *name == source.main || is_header(name))
        }
        _ => is_scripted,
    };
    let is_flat =
        |name: &Path| name.to_string_lossy() == flat_name(name).trim_start_matches(['-', '.']);
    if !is_known || !source.files.keys().all(|name| is_flat(name)) {
        return wrapped(
            std::slice::from_ref(part),
            &format!("{} \"$@\"\n", part.name),
        );
    }
    let copy = |(name, bytes): (&std::path::PathBuf, &Vec<u8>)| File {
        executable: is_scripted
            && (bytes.starts_with(b"#!") || ["build", "run"].map(Path::new).contains(&&**name)),
        ..File::plain(name, bytes.clone())
    };
    source.files.iter().map(copy).collect()
}

/// A name that the package format allows, without folders.
fn flat_name(path: &Path) -> String {
    let is_legal = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    path.to_string_lossy().replace(|c| !is_legal(c), "_")
}

/// `body` ends the `run` script, and may call each part by its name.
fn wrapped(parts: &[Part], body: &str) -> Vec<File> {
    let mut files = Vec::new();
    let mut build = format!(
        "#!/bin/bash\n# Builds each program in a folder of its own.\n\
         # shellcheck disable=SC2016 # Quoted code is for another language.\nset -e\n{HERE}"
    );
    let mut run = format!(
        "#!/bin/bash\n# Exit code 42 accepts, 43 rejects, and any other is a fault.\n{HERE}{STACK}"
    );
    for part in parts {
        build += &build_steps(part, &mut files);
        run += &launcher(part);
    }
    files.push(File::script("build", build));
    files.push(File::script("run", format!("{run}\n{body}")));
    files
}

/// Also adds the part's files to `files`.
fn build_steps(part: &Part, files: &mut Vec<File>) -> String {
    let Part { name, source, .. } = part;
    let mut steps = format!("\ndir=$here/{name}\nrm -rf \"$dir\"\nmkdir \"$dir\"\ncd \"$dir\"\n");
    let helpers = source
        .language
        .files
        .iter()
        .map(|(path, text)| (Path::new(path), text.as_bytes()));
    let own = source
        .files
        .iter()
        .map(|(path, bytes)| (path.as_path(), bytes.as_slice()));
    let mut taken = HashSet::new();
    for (path, bytes) in helpers.chain(own) {
        let mut stored = format!("{name}-{}", flat_name(path));
        while !taken.insert(stored.clone()) {
            stored.insert(name.len(), '_');
        }
        if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("")) {
            steps += &format!("mkdir -p ./{}\n", quoted_path(folder));
        }
        steps += &format!("cp ../{stored} ./{}\n", quoted_path(path));
        files.push(File::plain(stored, bytes));
    }
    if [EXECUTABLE, SCRIPT, "scripts"].contains(&source.language.id.as_str()) {
        steps += "find . -type f ! -perm -u+x -exec chmod +x {} +\n";
    }
    steps + &commands::compile(source).map_or(String::new(), |command| command + "\n")
}

/// A shell function that becomes the program. Exit code 125 is no verdict in any protocol.
fn launcher(part: &Part) -> String {
    let Part { name, source, .. } = part;
    let mut steps = format!("  local dir=$here/{name}\n");
    for (path, _) in source.working_files() {
        if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("")) {
            steps += &format!("  mkdir -p ./{} || exit 125\n", quoted_path(folder));
        }
        let path = quoted_path(&path);
        steps += &format!("  [[ -e ./{path} ]] || cp \"$dir\"/{path} ./{path} || exit 125\n");
    }
    let command = commands::run(source);
    format!(
        "\n# shellcheck disable=SC2120,SC2317,SC2329 # It may be called by its name, and with no arguments.\n{name}() {{\n{steps}  exec {command} \"$@\"\n}}\n"
    )
}
