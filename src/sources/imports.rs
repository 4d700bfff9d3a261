//! Reads from a file which others it asks for. It looks at no disk, and trusts nothing that it reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::packed;
use crate::engine::includes::includes;
use crate::engine::tokens::{Kind, Syntax, tokens};
use crate::engine::{Language, executable};
use crate::sandbox;

/// A neighbour of such a name is more likely a solution that is named after its method.
const PYTHON_LIBRARY: &str = "abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect \
    builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall \
    concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm \
    decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp \
    fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip \
    hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json \
    keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder \
    msilib msvcrt multiprocessing netrc networkx nis nntplib nt ntpath nturl2path numba numbers numpy opcode \
    operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix \
    posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re \
    readline reprlib resource rlcompleter runpy sched scipy secrets select selectors shelve shlex shutil signal \
    site smtpd smtplib sndhdr socket socketserver sortedcontainers spwd sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess sunau sympy symtable sys sysconfig syslog \
    tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize \
    tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid \
    venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport \
    zlib zoneinfo";
/// Where a binary's own libraries are sought, beside the folders that it names itself.
const LIBRARY_FOLDERS: [&str; 4] = ["", "lib", "../lib", "../lib64"];
const CLASS_MAGIC: &[u8] = b"\xca\xfe\xba\xbe";
const MOST_LIBRARIES: usize = 256;

/// How a file asks for others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asks {
    Headers,
    Modules(Syntax),
    RubyFiles,
    /// A script may start any program that it names.
    Programs,
    /// A binary, a class file or a jar.
    Libraries,
    Nothing,
}

impl Asks {
    /// `language` is `None` for a file whose name tells none.
    pub fn of(language: Option<&Language>, bytes: &[u8]) -> Self {
        match language {
            _ if executable::is_binary(bytes) || packed::is_zip(bytes) => Self::Libraries,
            None if bytes.starts_with(b"#!") => Self::Programs,
            None => Self::Nothing,
            Some(language) => match (language.syntax, language.family()) {
                (Some(Syntax::C), _) => Self::Headers,
                (Some(syntax), _) => Self::Modules(syntax),
                (None, "ruby") => Self::RubyFiles,
                (None, "shell") => Self::Programs,
                (None, _) => Self::Nothing,
            },
        }
    }

    /// For each thing that the file asks for, the paths at which it may be, the likeliest first. `home` is
    /// the folder of the program's main file.
    pub fn places(self, file: &Path, home: &Path, bytes: &[u8], text: &str) -> Vec<Vec<PathBuf>> {
        let folder = file.parent().unwrap_or(home);
        let with_endings = |name: &str, endings: &[&str]| -> Vec<PathBuf> {
            let place = |ending| folder.join(format!("{name}{ending}"));
            endings.iter().map(place).collect()
        };
        match self {
            Self::Headers | Self::Modules(Syntax::C) => includes(text)
                .filter(|name| !name.starts_with('/'))
                .map(|name| vec![folder.join(name), home.join(name)])
                .collect(),
            Self::Modules(Syntax::Python) => python_modules(text, folder, home),
            Self::Modules(Syntax::JavaScript) => quoted_after(text, &["require", "from", "import"])
                .filter(|name| name.starts_with('.'))
                .map(|name| with_endings(name, &["", ".js", ".cjs", "/index.js"]))
                // It tells which kind of module each is.
                .flat_map(|places| [places, vec![home.join("package.json")]])
                .collect(),
            Self::RubyFiles => quoted_after(text, &["require_relative"])
                .filter(|name| !name.starts_with('/'))
                .map(|name| with_endings(name, &[".rb", ""]))
                .collect(),
            Self::Modules(Syntax::Rust) => {
                let named = quoted_after(text, &["path =", "path=", "include!"]);
                let relative = named.filter(|name| !name.starts_with('/'));
                let places = relative.map(|name| vec![folder.join(name)]);
                places.chain(rust_modules(text, file)).collect()
            }
            Self::Modules(Syntax::Java) => java_classes(text)
                .into_iter()
                .map(|name| with_endings(name, &[".java"]))
                .collect(),
            Self::Programs => paths_in_script(text, folder),
            Self::Libraries if packed::is_zip(bytes) => packed::class_path(bytes)
                .iter()
                .filter(|name| !name.starts_with('/'))
                .map(|name| vec![folder.join(name)])
                .collect(),
            Self::Libraries if bytes.starts_with(CLASS_MAGIC) => classes_in(bytes, home),
            Self::Libraries => shared_libraries(bytes, folder),
            Self::Nothing => Vec::new(),
        }
    }
}

fn python_modules(text: &str, folder: &Path, home: &Path) -> Vec<Vec<PathBuf>> {
    let tokens = tokens(text, Syntax::Python);
    let mut modules = BTreeSet::new();
    let mut read_up_to = 0;
    for token in &tokens {
        // The `import` of a `from` has been read with it.
        if !["import", "from"].contains(&token.text) || token.start < read_up_to {
            continue;
        }
        let after = &text[token.end()..];
        let mut end = after.find(['\n', ';', '#']).unwrap_or(after.len());
        if after[..end].contains('(') {
            end = after.find(')').unwrap_or(after.len()).max(end);
        }
        let statement = &after[..end];
        read_up_to = token.end() + end;
        let names = |list: &str| -> Vec<String> {
            let items = list.split([',', '(', ')']);
            let names = items.filter_map(|item| item.split_whitespace().next());
            names.map(String::from).collect()
        };
        match (token.text, statement.split_once(" import")) {
            ("from", Some((package, list))) => {
                let package = package.trim();
                let dot = if package.ends_with('.') { "" } else { "." };
                modules.extend(names(list).iter().map(|it| format!("{package}{dot}{it}")));
            }
            ("import", _) => modules.extend(names(statement)),
            _ => {}
        }
    }
    let mut places = Vec::new();
    for module in &modules {
        let name = module.trim_start_matches('.');
        let top = name.split('.').next().unwrap_or_default();
        let base = match module.len() - name.len() {
            0 if PYTHON_LIBRARY.split_whitespace().any(|it| it == top) => None,
            0 => Some(home),
            dots => folder.ancestors().nth(dots - 1),
        };
        let Some(mut path) = base.map(Path::to_owned) else {
            continue;
        };
        let is_name = |part: &&str| part.chars().all(|c| c.is_alphanumeric() || c == '_');
        for part in name.split('.').take_while(is_name).take(16) {
            path.push(part);
            places.push(vec![path.join("__init__.py"), path.with_extension("py")]);
        }
    }
    places
}

/// The strings that follow one of these words, with or without a bracket between.
fn quoted_after<'a>(text: &'a str, words: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let starts = words.iter().flat_map(|word| text.match_indices(word));
    starts.filter_map(|(at, word)| {
        let rest = text[at + word.len()..].trim_start_matches([' ', '(']);
        rest.strip_prefix(['"', '\''])?.split(['"', '\'']).next()
    })
}

fn rust_modules(text: &str, file: &Path) -> Vec<Vec<PathBuf>> {
    let folders = [file.with_extension(""), file.with_file_name("")];
    let places = |name: &str| {
        let within =
            |folder: &PathBuf| [".rs", "/mod.rs"].map(|it| folder.join(format!("{name}{it}")));
        folders.iter().flat_map(within).collect()
    };
    tokens(text, Syntax::Rust)
        .windows(3)
        .filter(|it| it[0].text == "mod" && it[1].kind == Kind::Word && it[2].text == ";")
        .map(|it| places(it[1].text))
        .collect()
}

/// The capitalised words that the source neither declares as types nor takes from a package.
fn java_classes(text: &str) -> BTreeSet<&str> {
    let tokens = tokens(text, Syntax::Java);
    let (mut used, mut known) = (BTreeSet::new(), BTreeSet::new());
    for pair in tokens.windows(2) {
        if ["class", "enum", "interface", "record", "."].contains(&pair[0].text) {
            known.insert(pair[1].text);
        } else if pair[1].text.starts_with(char::is_uppercase) {
            used.insert(pair[1].text);
        }
    }
    &used - &known
}

/// A path may begin with anything that stands for the script's folder, so each of its endings counts.
fn paths_in_script(text: &str, folder: &Path) -> Vec<Vec<PathBuf>> {
    let lines = text.lines().filter(|it| !it.trim_start().starts_with('#'));
    let is_apart = |c: char| !c.is_alphanumeric() && !"/._-+".contains(c);
    let words: BTreeSet<&str> = lines.flat_map(|line| line.split(is_apart)).collect();
    let places = |word: &str| {
        let starts = word.match_indices('/').map(|(at, _)| at + 1).take(8);
        let endings = std::iter::once(0).chain(starts).map(|at| &word[at..]);
        let relative = endings.filter(|it| !it.is_empty() && !it.starts_with('/'));
        // Perl names a module without its extension.
        let names = relative.flat_map(|ending| [ending.into(), format!("{ending}.pm")]);
        let class = format!(
            "{}.class",
            word.replace(['.', '/'], "/").trim_start_matches('/')
        );
        let names = names.chain(words.contains("java").then_some(class));
        names.map(|name| folder.join(name)).collect()
    };
    let is_installed = |word: &&str| word.starts_with("/usr/");
    words
        .iter()
        .copied()
        .filter(|it| !is_installed(it))
        .map(places)
        .collect()
}

/// A class file holds the names of those that it uses as plain text.
fn classes_in(bytes: &[u8], home: &Path) -> Vec<Vec<PathBuf>> {
    let text = String::from_utf8_lossy(bytes);
    let is_apart = |c: char| !c.is_alphanumeric() && !"/_$".contains(c);
    let names: BTreeSet<&str> = text
        .split(is_apart)
        .filter(|it| !it.starts_with('/'))
        .collect();
    let place = |name| vec![home.join(format!("{name}.class"))];
    names.into_iter().map(place).collect()
}

/// The binary's strings tell of the libraries that it opens itself, as well as of those that it is linked to.
fn shared_libraries(bytes: &[u8], folder: &Path) -> Vec<Vec<PathBuf>> {
    let strings_with = |part: &str| -> BTreeSet<&str> {
        let around = |at: usize| {
            let before = bytes[..at].iter().rev().take(1024);
            let start = at - before.take_while(|byte| **byte != 0).count();
            let after = bytes[at..].iter().take(1024);
            str::from_utf8(&bytes[start..at + after.take_while(|byte| **byte != 0).count()]).ok()
        };
        let found = memmem::find_iter(bytes, part).take(MOST_LIBRARIES);
        found.filter_map(around).collect()
    };
    let named: Vec<&str> = (strings_with("ORIGIN").into_iter())
        .flat_map(|list| list.split(':'))
        .filter_map(|it| it.strip_prefix("$ORIGIN").or(it.strip_prefix("${ORIGIN}")))
        .map(|rest| rest.trim_start_matches('/'))
        .take(16)
        .collect();
    let places = |name: &str| {
        let is_installed = sandbox::libraries().iter().any(|it| it.join(name).exists());
        let usual = LIBRARY_FOLDERS.iter().filter(|_| !is_installed);
        let folders = named.iter().chain(usual);
        folders.map(|it| folder.join(it).join(name)).collect()
    };
    let names = strings_with(".so").into_iter();
    names
        .filter(|it| !it.starts_with('/'))
        .map(places)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_asks_for_its_own_modules_only() {
        let text =
            "import sys, a as b # import c\nfrom p import (q,\n r)\n'import s'\nfrom . import t";
        let places = python_modules(text, Path::new("in"), Path::new(""));
        let files: BTreeSet<_> = places.iter().map(|it| it[1].to_str().unwrap()).collect();
        assert_eq!(
            files,
            ["a.py", "in/t.py", "p.py", "p/q.py", "p/r.py"].into()
        );
    }
}
