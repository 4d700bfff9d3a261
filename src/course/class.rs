//! Who handed in what, as the user named it or as a class's folder holds it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::assignment::Assignment;
use super::record::{Course, CourseProblem, Platform, Student, Unassigned, Work};
use crate::error::{Context, Error, Result};
use crate::problem::entries;
use crate::program::{Host, is_program};

#[derive(Default)]
pub struct Class {
    pub platform: Option<Platform>,
    pub members: Vec<Member>,
    pub unassigned: Vec<Unassigned>,
    /// The real paths of everybody's work, so that no program can include another's files.
    pub real_paths: HashSet<PathBuf>,
}

pub struct Member {
    pub name: String,
    pub id: Option<String>,
    pub late: Option<bool>,
    /// One for each problem.
    pub entries: Vec<Option<Entry>>,
}

/// One program to grade.
pub struct Entry {
    /// What the reports call it. It is the same on every machine.
    pub name: String,
    pub path: PathBuf,
    /// What messages say in place of `path`, where that is temporary.
    pub shown_path: Option<String>,
    /// Why it is no program, if it is none.
    pub stray: Option<String>,
    /// Earlier versions of it.
    pub replaced: Vec<String>,
}

impl Entry {
    fn new(name: String, path: &Path) -> Self {
        Self {
            name,
            path: path.into(),
            shown_path: None,
            stray: None,
            replaced: Vec::new(),
        }
    }
}

impl Class {
    /// Each file is somebody's work, and so is each entry of a folder, unless folders are taken `whole`.
    pub fn read(
        host: &Host,
        paths: &[PathBuf],
        assignment: Option<&Assignment>,
        whole: bool,
    ) -> Result<Self> {
        let mut class = Self::default();
        for path in paths {
            host.sandbox.keep_secret(path);
            if whole || !path.is_dir() {
                class.add(Entry::new(path.to_string_lossy().into(), path), assignment)?;
                if let Ok(real) = path.canonicalize() {
                    // The folder that holds a named file may be its author's own.
                    class.real_paths.extend(real.parent().map(Path::to_owned));
                    class.real_paths.insert(real);
                }
                continue;
            }
            let real = path.canonicalize().reading(path)?;
            let members = entries(path)?;
            if !members
                .iter()
                .any(|member| is_program(member, &host.languages))
            {
                return Err(Error::usage(format!(
                    "{} holds no submissions",
                    path.display()
                )));
            }
            for member in members {
                let name = if paths.len() == 1 {
                    member.strip_prefix(path).unwrap_or(&member)
                } else {
                    &member
                };
                let file_name = member.file_name().unwrap_or_default();
                class.real_paths.insert(real.join(file_name));
                let entry = Entry {
                    stray: why_stray(host, &member).map(String::from),
                    ..Entry::new(name.to_string_lossy().into_owned(), &member)
                };
                class.add(entry, assignment)?;
            }
        }
        Ok(class)
    }

    fn add(&mut self, entry: Entry, assignment: Option<&Assignment>) -> Result<()> {
        let name = entry.name.clone();
        let Some(assignment) = assignment else {
            self.members.push(Member {
                name,
                id: None,
                late: None,
                entries: vec![Some(entry)],
            });
            return Ok(());
        };
        let mut found: Vec<Option<Entry>> = assignment.exercises.iter().map(|_| None).collect();
        for path in entries(&entry.path)? {
            let file = path.file_name().unwrap_or_default();
            let shown = format!("{name}/{}", file.to_string_lossy());
            let problem = assignment.exercises.iter().position(|it| match &it.files {
                Some(files) => files.is_match(file),
                None => path.file_stem().is_some_and(|stem| *stem == *it.name),
            });
            match problem {
                Some(problem) => found[problem] = Some(Entry::new(shown, &path)),
                None if assignment.ignore.is_match(file) => {}
                None => self.unassigned.push(Unassigned {
                    file: shown,
                    student: Some(self.members.len()),
                    reason: "its name is that of no problem".into(),
                }),
            }
        }
        self.members.push(Member {
            name,
            id: None,
            late: None,
            entries: found,
        });
        Ok(())
    }

    /// The programs for one problem, in the order of the students.
    pub fn entries(&self, problem: usize) -> impl Iterator<Item = &Entry> {
        let members = self.members.iter();
        members.filter_map(move |member| member.entries[problem].as_ref())
    }

    /// Whether it says nothing that the names of the results do not.
    pub fn is_plain(&self) -> bool {
        self.platform.is_none() && self.unassigned.is_empty()
    }

    /// The record of a course without its points, for results that come problem by problem.
    pub fn course(&self, assignment: Option<String>, problems: Vec<CourseProblem>) -> Course {
        let student = |member: &Member| Student {
            name: member.name.clone(),
            id: member.id.clone(),
            late: member.late,
            work: Vec::new(),
            total: None,
        };
        let mut students: Vec<Student> = self.members.iter().map(student).collect();
        let mut results = 0..;
        for problem in 0..problems.len() {
            for (student, member) in students.iter_mut().zip(&self.members) {
                let work = member.entries[problem].as_ref().map(|entry| Work {
                    result: results.next(),
                    points: None,
                    replaced: entry.replaced.clone(),
                });
                student.work.push(work.unwrap_or_default());
            }
        }
        Course {
            assignment,
            platform: self.platform,
            problems,
            students,
            unassigned: self.unassigned.clone(),
        }
    }
}

/// Why an entry of a class is no submission, if it is none.
fn why_stray(host: &Host, member: &Path) -> Option<&'static str> {
    let extension = member.extension().unwrap_or_default();
    if member.is_symlink() {
        // It could lead to the answers or to somebody else's solution.
        Some("a symbolic link, which is not followed in a class")
    } else if is_program(member, &host.languages) {
        None
    } else if ["zip", "7z", "gz", "tar"]
        .iter()
        .any(|archive| extension == *archive)
    {
        Some("an archive; unpack it into a folder")
    } else {
        Some("not a program in a known language (--languages adds others)")
    }
}
