//! From what the user typed to a problem: a path, an id under `problems/`, or a built-in id.

use std::path::{Path, PathBuf};

use super::beside::with_loose_tests;
use super::model::{Problem, Storage, Tests};
use super::native::SPEC;
use super::{archive, data, embedded, entries, format, loose, native};
use crate::engine::Request;
use crate::error::{Error, Result};
use crate::hash::Hasher;
use crate::sources::is_program;
use crate::text;

#[derive(Debug, Clone)]
pub enum Location {
    /// A spec file, a folder or an archive.
    Path(PathBuf),
    Embedded(&'static str),
}

fn is_described(folder: &Path) -> bool {
    format::of(folder).is_some()
}

fn is_spec(path: &Path) -> bool {
    path.is_file()
        && path
            .extension()
            .is_some_and(|extension| extension == "toml")
}

/// The nearest `problems/` that holds any.
fn problems_folder() -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().count();
    let holds_any = |folder: &PathBuf| {
        entries(folder).is_ok_and(|paths| paths.iter().any(|path| is_described(path)))
    };
    (0..depth)
        .map(|up| PathBuf::from("../".repeat(up) + "problems"))
        .find(holds_any)
}

pub fn locate(request: &Request, name: &Path) -> Result<Location> {
    if is_spec(name) || archive::is_archive(name) || is_described(name) {
        return Ok(Location::Path(name.to_owned()));
    }
    let bare = !name.as_os_str().as_encoded_bytes().contains(&b'/');
    let listed = || {
        problems_folder()
            .map(|folder| folder.join(name))
            .filter(|path| is_described(path))
            .map(Location::Path)
    };
    let built_in = || {
        embedded::ids()
            .find(|id| name == Path::new(id))
            .map(Location::Embedded)
    };
    let loose = loose::holds(name).then(|| Location::Path(name.to_owned()));
    let by_id = if bare || loose.is_none() {
        listed().or_else(built_in)
    } else {
        None
    };
    // Solutions are often kept with their samples in a folder named after the problem. Judged on those
    // alone, a wrong one would be accepted.
    if let Some(by_id) = &by_id
        && loose.is_some()
        && is_program(name, &request.engine.languages)
    {
        let name = name.display();
        request.events.warn(format!(
            "using the problem {name}, and not the tests in the folder {name}; write ./{name} for those"
        ));
        return Ok(by_id.clone());
    }
    loose.or(by_id).ok_or_else(|| {
        let shown = name.display();
        Error::usage(if let Some(inner) = inner_problem(name) {
            format!("{shown} is a folder of problems; name one of them, such as {}", inner.display())
        } else if let Some(zip) = entries(name).into_iter().flatten().find(|it| archive::is_archive(it)) {
            format!("{shown} holds no problem but in archives; name those, such as {}", zip.display())
        } else if name.is_dir() {
            format!("{shown} holds no {SPEC}, ICPC package or test files; `hideseek new` makes a problem")
        } else if name.exists() {
            format!("{shown} is not a problem; the problem comes before the submission")
        } else {
            let known: Vec<String> =
                local_problems().iter().map(Location::id).chain(embedded::ids().map(String::from)).collect();
            match text::nearest(&name.to_string_lossy(), known.iter().map(String::as_str)) {
                Some(near) => format!("there is no problem `{shown}`; did you mean `{near}`?"),
                None => format!("there is no problem `{shown}`; `hideseek list` shows those there are"),
            }
        })
    })
}

/// For a name that a file in `folder` gives: a path from there, else a built-in id. The working directory has no say.
pub fn locate_from(request: &Request, folder: &Path, name: &Path) -> Result<Location> {
    let path = Path::new(".").join(folder).join(name);
    if path.exists() {
        return locate(request, &path);
    }
    let built_in = embedded::ids().find(|id| name == Path::new(id));
    built_in.map(Location::Embedded).ok_or_else(|| {
        Error::usage(format!(
            "there is no {}, and no built-in problem of that name",
            folder.join(name).display()
        ))
    })
}

/// The problem in this folder, else all of `problems/`.
pub fn local_problems() -> Vec<Location> {
    if is_described(Path::new(".")) {
        return vec![Location::Path(".".into())];
    }
    let listed = problems_folder()
        .and_then(|folder| entries(&folder).ok())
        .unwrap_or_default();
    listed
        .into_iter()
        .filter(|path| is_described(path))
        .map(Location::Path)
        .collect()
}

/// The problem in this folder, else those in its folders and in its `problems/`.
pub fn problems_here(request: &Request) -> Result<Vec<Location>> {
    let here = Path::new(".");
    if is_described(here) {
        return Ok(vec![Location::Path(here.into())]);
    }
    let found = problems_in(request, here)?;
    if found.is_empty() {
        return Err(Error::usage(
            "there is no problem in this folder, in its folders or in problems/; name one by its path or id",
        ));
    }
    Ok(found)
}

/// Those in a folder and in its `problems/`. A folder that is a problem itself holds none.
pub fn problems_in(request: &Request, parent: &Path) -> Result<Vec<Location>> {
    if is_described(parent) {
        return Ok(Vec::new());
    }
    let (mut found, mut passed_over) = (Vec::new(), Vec::new());
    let listed = &*parent.join("problems");
    for folder in [parent, listed].into_iter().filter(|it| !is_described(it)) {
        let (problems, others): (Vec<_>, Vec<_>) = entries(folder)?
            .into_iter()
            .partition(|it| is_described(it));
        let may_be_one = |path: &&PathBuf| {
            *path != listed
                && (archive::is_archive(path)
                    || inner_problem(path).is_some()
                    || resembles_one(path))
        };
        if !problems.is_empty() {
            passed_over.extend(
                others
                    .iter()
                    .filter(may_be_one)
                    .map(|it| it.display().to_string()),
            );
        }
        found.extend(
            problems
                .iter()
                .map(|it| Location::Path(it.strip_prefix(".").unwrap_or(it).into())),
        );
    }
    if !passed_over.is_empty() {
        request.events.warn(format!(
            "left out, unless you name them: {}",
            data::listed(&passed_over)
        ));
    }
    Ok(found)
}

/// It holds loose tests, or a problem whose spec is missing or misnamed.
fn resembles_one(folder: &Path) -> bool {
    let is_telling = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
        [SPEC, "statement.md", "submissions"]
            .iter()
            .any(|it| name == *it)
            || path.extension().is_some_and(|it| it == "in")
    };
    let holds = |folder: &Path| entries(folder).is_ok_and(|paths| paths.iter().any(is_telling));
    !folder.join("manifest.toml").exists()
        && ["", "test", "tests"]
            .iter()
            .any(|it| holds(&folder.join(it)))
}

fn inner_problem(folder: &Path) -> Option<PathBuf> {
    entries(folder)
        .ok()?
        .into_iter()
        .find(|path| is_described(path))
}

/// Loads a problem for a command that brings its own inputs, and so can do with a folder that has no tests.
pub fn load_for_new_inputs(request: &Request, name: &Path) -> Result<Problem> {
    match locate(request, name) {
        Err(_) if name == Path::new(".") || (name.is_dir() && inner_problem(name).is_none()) => {
            request.keep_secret(name);
            Ok(loose::with_defaults(
                name,
                Location::Path(name.into()).id(),
                Vec::new(),
            ))
        }
        location => location?.load(request),
    }
}

impl Location {
    pub fn id(&self) -> String {
        let path = match self {
            Self::Embedded(id) => return (*id).into(),
            Self::Path(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
        };
        let name = match path.parent() {
            Some(folder) if is_spec(&path) => folder.file_name(),
            _ if path.is_file() => path.file_stem(),
            _ => path.file_name(),
        };
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn load(&self, request: &Request) -> Result<Problem> {
        let in_folder = |folder: &Path| match format::of(folder) {
            Some(format) => (format.load)(folder, self.id(), request),
            None => loose::load(folder, self.id(), &request.events),
        };
        let problem = match self {
            Self::Path(path) if is_spec(path) => with_loose_tests(
                native::load(path, self.id(), request.engine.encoding)?,
                &request.events,
            )?,
            Self::Path(path) if path.is_dir() => {
                with_loose_tests(in_folder(path)?, &request.events)?
            }
            Self::Path(path) => {
                request.keep_secret(path);
                let (folder, root) = archive::unpack(path, request.engine.encoding)?;
                let problem = in_folder(&root)
                    .and_then(|it| with_loose_tests(it, &request.events))
                    .map_err(|error| error.within(path.display()))?;
                Problem {
                    storage: Storage::Unpacked { _folder: folder },
                    ..problem
                }
            }
            Self::Embedded(id) => {
                let mut key = Hasher::default();
                for (name, bytes) in embedded::files(id) {
                    key.add(name).add(bytes);
                }
                let entry = request.engine.cache.get_or_put(key.finish(), |folder| {
                    embedded::write_files(embedded::files(id), folder)
                })?;
                let mut problem = in_folder(&entry.path)?;
                if let Tests::Planned(plan) = &mut problem.tests {
                    plan.folder = Path::new("testdata").join(id);
                }
                Problem {
                    storage: Storage::Embedded { _entry: entry },
                    ..problem
                }
            }
        };
        request.keep_secret(&problem.folder);
        if let Tests::Planned(plan) = &problem.tests {
            request.keep_secret(&plan.folder);
        }
        Ok(problem)
    }
}
