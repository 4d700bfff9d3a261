//! The problems that a command's operands stand for.

use std::path::{Path, PathBuf};

use super::assignment::{Assignment, Exercise};
use crate::engine::Request;
use crate::error::Result;
use crate::problem::{Location, Problem, locate, problems_here, problems_in};

#[derive(Default)]
pub struct ProblemSet {
    /// That of the assignment or the folder, if just one was named.
    pub title: String,
    pub members: Vec<Member>,
    /// It is one problem that was named itself. A folder of problems is a set even while it holds only one.
    pub is_single: bool,
}

/// A problem that is yet to be loaded, so that a fault in one does not hide the others.
pub enum Member {
    Plain(Location),
    Assigned(Box<Exercise>),
}

impl ProblemSet {
    /// Each name is a problem, a folder of problems or an assignment.
    pub fn named(request: &Request, names: &[PathBuf]) -> Result<Self> {
        if let [name] = names {
            return Self::at(request, name);
        }
        let mut set = Self::default();
        for name in names {
            set.members.extend(Self::at(request, name)?.members);
        }
        Ok(set)
    }

    /// With no name, this folder, unless it holds only loose tests.
    pub fn named_or_here(request: &Request, names: &[PathBuf]) -> Result<Self> {
        if !names.is_empty() {
            return Self::named(request, names);
        }
        let here = Path::new(".");
        match Assignment::file_at(here) {
            Some(_) => Self::at(request, here),
            None => Ok(Self::of_folder(here, problems_here(request)?)),
        }
    }

    fn at(request: &Request, name: &Path) -> Result<Self> {
        if let Some(file) = Assignment::file_at(name) {
            let Assignment {
                title, exercises, ..
            } = Assignment::load(request, &file)?;
            let members = exercises.into_iter().map(Box::new).map(Member::Assigned);
            return Ok(Self {
                title,
                members: members.collect(),
                is_single: false,
            });
        }
        match problems_in(request, name)? {
            found if found.is_empty() => Ok(Self {
                title: String::new(),
                members: vec![Member::Plain(locate(request, name)?)],
                is_single: true,
            }),
            found => Ok(Self::of_folder(name, found)),
        }
    }

    fn of_folder(folder: &Path, found: Vec<Location>) -> Self {
        Self {
            title: Location::Path(folder.into()).id(),
            is_single: matches!(&found[..], [Location::Path(only)] if only == folder),
            members: found.into_iter().map(Member::Plain).collect(),
        }
    }

    pub fn ids(&self) -> Vec<String> {
        self.members.iter().map(Member::id).collect()
    }

    pub fn load(&self, request: &Request) -> Result<Vec<Problem>> {
        self.members.iter().map(|it| it.load(request)).collect()
    }
}

impl Member {
    /// In an assignment, a problem goes by its name there.
    pub fn id(&self) -> String {
        match self {
            Self::Plain(location) => location.id(),
            Self::Assigned(exercise) => exercise.name.clone(),
        }
    }

    pub fn location(&self) -> &Location {
        match self {
            Self::Plain(location) => location,
            Self::Assigned(exercise) => &exercise.location,
        }
    }

    pub fn load(&self, request: &Request) -> Result<Problem> {
        match self {
            Self::Plain(location) => location.load(request),
            Self::Assigned(exercise) => Ok(Problem {
                id: self.id(),
                ..exercise.problem(request)?
            }),
        }
    }
}
