//! Makes a [`Class`] of the paths that the user named, one student at a time.

use std::path::{Path, PathBuf};

use super::class::{Class, ClassEntry, Member, Obstacle};
use super::files::{Fault, LINK};
use super::item::{Room, STUDENT_BOUNDS};
use super::operands::Operands;
use super::record::Unassigned;
use super::role::is_other_archive;
use super::sorter::{Sorted, Sorter, text};
use super::task::Task;
use super::upload::{Handin, Upload};
use super::workspace::Workspace;
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::problem::{Bounds, is_archive};
use crate::sources::is_program;
use crate::walk::files_in;

const NO_PROGRAM: &str = "not a program in a known language (--languages adds others)";
const NO_OWNER: &str = "its name tells no student and problem; move it into its student's folder, or add it to `ignore`";
const NO_TIMES: &str = "`due` has no effect here: only the commits of Git repositories in a folder tell when work was done";

impl Class {
    /// A folder or zip is a class, unless it is taken `whole` or is plainly one student's work.
    pub fn read(request: &Request, paths: &[PathBuf], task: Task, whole: bool) -> Result<Self> {
        paths.iter().for_each(|path| request.keep_secret(path));
        let operands = Operands {
            request,
            task,
            paths,
            whole,
        };
        let layout = operands.layout()?;
        let workspace = Workspace::new(request, layout.handins.len());
        let mut sorter = Sorter {
            request,
            task,
            workspace,
        };
        let mut class = Self {
            platform: layout.platform,
            ..Self::default()
        };
        for path in paths.iter().filter(|path| whole || !path.is_dir()) {
            if let Ok(real) = path.canonicalize() {
                // The folder that holds a named file may be its author's own.
                class.real_paths.extend(real.parent().map(Path::to_owned));
                class.real_paths.insert(real);
            }
        }
        let mut students = 0;
        for handin in &layout.handins {
            let sorted = match task {
                Task::Problem(_) => sorter.sort_for_one_problem(&handin.uploads)?,
                Task::Assignment(_) => sorter.sort(&handin.uploads)?,
            };
            sorter.workspace.finish_student()?;
            students += usize::from(class.add(handin, sorted, students));
        }
        let ownerless = |file: &PathBuf| Unassigned {
            file: text(file),
            student: None,
            reason: NO_OWNER.into(),
            problems: task.claimed_by(file, false),
        };
        class
            .unassigned
            .extend(layout.ownerless.iter().map(ownerless));
        let has_deadline = task.assignment().is_some_and(|it| it.due.is_some());
        if has_deadline && class.members.iter().all(|member| member.late.is_none()) {
            request.events.warn(NO_TIMES);
        }
        class._folder = sorter.workspace.into_folder();
        Ok(class)
    }

    /// Returns whether the new member is a student, who then has this index among the students.
    fn add(&mut self, handin: &Handin, sorted: Sorted, index: usize) -> bool {
        let Sorted {
            entries,
            late,
            faults,
        } = sorted;
        let uploaded = handin
            .uploads
            .iter()
            .filter_map(|upload| upload.item.path());
        let graded = entries.iter().flatten().map(|entry| &*entry.path);
        let real_paths = uploaded.chain(graded).filter(|path| path.is_absolute());
        self.real_paths.extend(real_paths.map(Path::to_owned));
        let unassigned = |fault: Fault| Unassigned {
            file: text(&fault.shown),
            student: Some(index),
            reason: fault.reason,
            problems: Vec::new(),
        };
        self.unassigned.extend(faults.into_iter().map(unassigned));
        let is_stray = |entry: &ClassEntry| matches!(entry.obstacle, Some(Obstacle::Stray(_)));
        let is_labelled = handin.uploads.iter().any(|upload| upload.label.is_some());
        let is_student = is_labelled || !entries.iter().flatten().any(is_stray);
        self.members.push(Member {
            name: handin.name.clone(),
            id: handin.id.clone(),
            late,
            entries,
            is_student,
        });
        is_student
    }
}

impl Sorter<'_> {
    /// The results of one problem have a row for everybody, which says why if nothing was run.
    fn sort_for_one_problem(&mut self, uploads: &[Upload]) -> Result<Sorted> {
        let Some(first) = uploads.first() else {
            return self.sort(uploads);
        };
        let is_plain = first.label.is_none();
        if is_plain && self.is_read_as_it_is(first) {
            let entries = vec![Some(self.as_it_is(first)?)];
            return Ok(Sorted {
                entries,
                ..Sorted::default()
            });
        }
        let mut sorted = self.sort(uploads)?;
        if sorted.entries.iter().any(Option::is_some) {
            return Ok(sorted);
        }
        let name = text(&first.shown);
        let obstacle = match sorted.faults.first() {
            Some(Fault { shown, reason }) => {
                Obstacle::Unusable(format!("{}: {reason}", shown.display()))
            }
            None if first.is_named => {
                Obstacle::Unusable(format!("{name} holds no source file in a known language"))
            }
            None => Obstacle::Stray(NO_PROGRAM.into()),
        };
        sorted.entries = vec![Some(ClassEntry::not_run(name, obstacle))];
        if is_plain {
            // The row says it all, and a plain class has no list of unassigned files.
            sorted.faults.clear();
        }
        Ok(sorted)
    }

    /// Whether an entry of a plain class needs no unpacking.
    fn is_read_as_it_is(&self, upload: &Upload) -> bool {
        let is_packed = |path: &Path| is_other_archive(path) || is_archive(path);
        match upload.item.path() {
            Some(path) if upload.item.is_folder => {
                let files = || files_in(path).unwrap_or_default();
                is_program(path, &self.request.engine.languages)
                    || !files().iter().any(|file| is_packed(&path.join(file)))
            }
            Some(path) if path.is_symlink() => true,
            _ => {
                !(upload.item.is_folder
                    || upload.item.is_zip()
                    || is_other_archive(upload.item.name.as_ref()))
            }
        }
    }

    fn as_it_is(&mut self, upload: &Upload) -> Result<ClassEntry> {
        let name = text(&upload.shown);
        if upload.is_named {
            return Ok(ClassEntry::new(name, &upload.shown));
        }
        let fetched = match upload.item.path() {
            Some(path) => Ok(path.to_owned()),
            None => {
                // The loose files of one zip share a folder, so that a source finds its own header.
                let folder = self.workspace.shared_folder(upload.full_name.parent())?;
                let mut room = Room::new(Bounds {
                    size: self.workspace.share,
                    ..STUDENT_BOUNDS
                });
                upload.item.fetch(&folder, &mut room)
            }
        };
        let path = match fetched {
            Err(error) if error.exit == Exit::Usage => {
                return Ok(ClassEntry::not_run(name, Obstacle::Unusable(error.message)));
            }
            path => path?,
        };
        let stray = match path.is_symlink() {
            // It could lead to the answers or to somebody else's solution.
            true => Some(LINK),
            false => {
                Some(NO_PROGRAM).filter(|_| !is_program(&path, &self.request.engine.languages))
            }
        };
        Ok(ClassEntry {
            obstacle: stray.map(|why| Obstacle::Stray(why.into())),
            shown_path: Some(text(&upload.full_name)),
            ..ClassEntry::new(name, &path)
        })
    }
}
