//! `assignment.toml`: several problems, each with its points.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::value::{Datetime, Offset};
use toml::{Spanned, Value};

use crate::engine::Request;
use crate::error::{Error, Result};
use crate::problem::{
    Arguments, Credit, Location, Problem, Settings, SpecFile, WrittenSettings, locate_from,
};
use crate::units::ByteSize;

const FILE: &str = "assignment.toml";
/// The gradebook's own columns, which no problem may be named after.
const RESERVED: [&str; 6] = ["student", "id", "total", "late", "note", "files"];

pub struct Assignment {
    pub title: String,
    pub exercises: Vec<Exercise>,
    /// Files that students hand in and that are no solutions, such as a written report.
    pub ignore: GlobSet,
    /// The deadline, in seconds since 1970.
    pub due: Option<i64>,
}

/// One problem of an assignment.
pub struct Exercise {
    pub name: String,
    /// The problem's own id, which is also its name unless it was given another.
    pub id: String,
    pub location: Location,
    /// `None` means the problem's own full score.
    pub points: Option<f64>,
    pub credit: Credit,
    /// The names of its solutions; `None` means files or folders named after the problem.
    pub files: Option<GlobSet>,
    pub settings: Settings,
}

impl Exercise {
    /// Its problem, as the assignment changes it.
    pub fn problem(&self, request: &Request) -> Result<Problem> {
        let mut problem = self.location.load(request)?;
        self.settings.apply(&mut problem);
        if self.credit == Credit::Tests {
            problem.tests.credit_each();
        }
        Ok(problem)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spec {
    title: Option<String>,
    due: Option<Spanned<Datetime>>,
    #[serde(default)]
    score: Credit,
    #[serde(default)]
    ignore: Vec<Spanned<String>>,
    #[serde(default)]
    problems: Vec<ProblemSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProblemSpec {
    path: Spanned<String>,
    name: Option<Spanned<String>>,
    points: Option<Spanned<f64>>,
    score: Option<Credit>,
    files: Option<Vec<Spanned<String>>>,
    time: Option<Spanned<Value>>,
    memory: Option<Spanned<Value>>,
    checker: Option<Spanned<Value>>,
    #[serde(default)]
    drivers: Vec<Spanned<String>>,
    function: Option<Spanned<String>>,
    #[serde(default)]
    flags: BTreeMap<String, Spanned<Arguments>>,
    samples: Option<Vec<String>>,
}

impl Assignment {
    /// The `assignment.toml` that `path` is or holds.
    pub fn file_at(path: &Path) -> Option<PathBuf> {
        let file = if path.ends_with(FILE) {
            path.to_owned()
        } else {
            path.join(FILE)
        };
        file.is_file().then_some(file)
    }

    pub fn load(request: &Request, path: &Path) -> Result<Self> {
        let text = request.engine.encoding.read(path, ByteSize::mib(1))?;
        let file = SpecFile { path, text: &text };
        let spec: Spec = file.parse_as()?;
        if spec.problems.is_empty() {
            return Err(Error::usage(format!(
                "{} names no problem; add a [[problems]] table with its `path`",
                path.display()
            )));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut exercises: Vec<Exercise> = Vec::new();
        for problem in &spec.problems {
            let exercise = exercise(request, &file, folder, problem, spec.score)?;
            let earlier = exercises.iter().map(|earlier| earlier.name.as_str());
            let is_same = |name: &str| name.eq_ignore_ascii_case(&exercise.name);
            if earlier.chain(RESERVED).any(is_same) {
                return Err(file.error(
                    problem.name.as_ref().unwrap_or(&problem.path).span(),
                    &format!("the gradebook already has a column `{}`", exercise.name),
                    Some("give this problem another `name`"),
                ));
            }
            exercises.push(exercise);
        }
        let folder_name = || {
            let real = path.canonicalize().ok()?;
            Some(real.parent()?.file_name()?.to_string_lossy().into_owned())
        };
        let due = spec.due.as_ref().map(|due| {
            let help = "write it as in `due = 2026-03-09T23:59:59+09:00`";
            let fault = "`due` needs a date, a time and the offset of its time zone";
            seconds_since_1970(due.get_ref())
                .ok_or_else(|| file.error(due.span(), fault, Some(help)))
        });
        Ok(Self {
            due: due.transpose()?,
            ignore: globs(&file, &spec.ignore)?,
            title: spec.title.or_else(folder_name).unwrap_or_default(),
            exercises,
        })
    }
}

fn exercise(
    request: &Request,
    file: &SpecFile,
    folder: &Path,
    spec: &ProblemSpec,
    usual_credit: Credit,
) -> Result<Exercise> {
    let location = locate_from(request, folder, Path::new(spec.path.get_ref()))
        .map_err(|error| file.error(spec.path.span(), &error.message, None))?;
    if let Some(points) = &spec.points
        && !(0.0..f64::INFINITY).contains(points.get_ref())
    {
        return Err(file.error(points.span(), "points must be a number from 0 up", None));
    }
    let name = spec.name.as_ref().map(|name| name.get_ref().clone());
    let files = spec.files.as_ref().map(|files| globs(file, files));
    let written = WrittenSettings {
        time: &spec.time,
        memory: &spec.memory,
        checker: &spec.checker,
        drivers: &spec.drivers,
        function: &spec.function,
        flags: &spec.flags,
    };
    let filters = |globs: &Vec<String>| globs.iter().flat_map(|glob| glob.parse()).collect();
    Ok(Exercise {
        settings: Settings {
            samples: spec.samples.as_ref().map(filters),
            ..written.read(file.path, file.text)?
        },
        name: name.unwrap_or_else(|| location.id()),
        id: location.id(),
        location,
        points: spec.points.as_ref().map(|points| *points.get_ref()),
        credit: spec.score.unwrap_or(usual_credit),
        files: files.transpose()?,
    })
}

/// Without an offset, machines in different zones would disagree on who is late.
fn seconds_since_1970(due: &Datetime) -> Option<i64> {
    let (date, time) = (due.date?, due.time?);
    let offset_minutes = match due.offset? {
        Offset::Z => 0,
        Offset::Custom { minutes } => i64::from(minutes),
    };
    let day = NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into())?;
    let second = time.second.unwrap_or(0);
    let local = day.and_hms_opt(time.hour.into(), time.minute.into(), second.into())?;
    Some(local.and_utc().timestamp() - 60 * offset_minutes)
}

/// Case is ignored, as on the machines that most students use.
fn globs(file: &SpecFile, patterns: &[Spanned<String>]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let glob = GlobBuilder::new(pattern.get_ref().trim_end_matches('/'))
            .case_insensitive(true)
            .literal_separator(true)
            .build();
        set.add(glob.map_err(|fault| file.error(pattern.span(), &fault.kind().to_string(), None))?);
    }
    set.build()
        .map_err(|fault| Error::usage(format!("{}: {fault}", file.path.display())))
}
