//! Makes a [`Class`] of the paths that the user named, one student at a time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::class::{Class, Entry, Member, Obstacle};
use super::files::{Collector, Contents, Fault, LINK};
use super::git;
use super::item::{Room, STUDENT_BOUNDS};
use super::kind::is_other_archive;
use super::layout::{Handin, Upload};
use super::matching::{Choice, Matching};
use super::operands::Operands;
use super::programs::{Program, Programs};
use super::record::{Platform, Unassigned};
use super::task::Task;
use super::workspace::Workspace;
use crate::error::{Exit, Result};
use crate::problem::Bounds;
use crate::program::{Host, is_program};

const NO_PROGRAM: &str = "not a program in a known language (--languages adds others)";

struct Reader<'a> {
    host: &'a Host,
    task: Task<'a>,
    workspace: Workspace<'a>,
}

impl Class {
    /// A folder or zip is a class, unless it is taken `whole` or is plainly one student's work.
    pub fn read(host: &Host, paths: &[PathBuf], task: Task, whole: bool) -> Result<Self> {
        paths.iter().for_each(|path| host.sandbox.keep_secret(path));
        let layout = Operands {
            host,
            task,
            paths,
            whole,
        }
        .layout()?;
        let workspace = Workspace::new(host, layout.handins.len());
        let mut reader = Reader {
            host,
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
        for handin in layout.handins {
            let (member, faults) = reader.member(handin)?;
            reader.workspace.finish_student()?;
            let paths = member.entries.iter().flatten().map(|entry| &entry.path);
            class
                .real_paths
                .extend(paths.filter(|path| path.is_absolute()).cloned());
            class.unassigned.extend(
                faults
                    .into_iter()
                    .map(|fault| unassigned(fault, Some(students))),
            );
            students += usize::from(member.is_student);
            class.members.push(member);
        }
        for shown in layout.ownerless {
            let reason = "its name tells no student and problem; move it into its student's folder, or add it to `ignore`".into();
            class
                .unassigned
                .push(unassigned(Fault { shown, reason }, None));
        }
        let has_deadline = task.assignment().is_some_and(|it| it.due.is_some());
        if has_deadline && class.members.iter().all(|member| member.late.is_none()) {
            host.events.warn("`due` has no effect here: only the commits of Git repositories in a folder tell when work was done");
        }
        class._folder = reader.workspace.into_folder();
        Ok(class)
    }
}

fn unassigned(fault: Fault, student: Option<usize>) -> Unassigned {
    Unassigned {
        file: text(&fault.shown),
        student,
        reason: fault.reason,
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}

impl Reader<'_> {
    fn member(&mut self, handin: Handin) -> Result<(Member, Vec<Fault>)> {
        let Handin { name, id, uploads } = handin;
        let mut member = Member {
            name,
            id,
            late: None,
            entries: Vec::new(),
            is_student: true,
        };
        let is_plain = uploads.iter().all(|upload| upload.label.is_none());
        let mut faults = Vec::new();
        match (self.task, &uploads[..]) {
            (Task::Problem(_), [upload]) if is_plain && self.is_read_as_it_is(upload) => {
                member.entries.push(Some(self.as_it_is(upload)?));
            }
            _ => faults = self.sort_out(&uploads, &mut member)?,
        }
        if let (Task::Problem(_), [entry], Some(first)) =
            (self.task, &mut member.entries[..], uploads.first())
        {
            // The results of one problem have a row for everybody, which says why nothing was run.
            let entry = entry.get_or_insert_with(|| {
                let obstacle = match faults.first() {
                    Some(fault) => {
                        Obstacle::Unusable(format!("{}: {}", fault.shown.display(), fault.reason))
                    }
                    None if first.is_named => Obstacle::Unusable(format!(
                        "{} holds no source file in a known language",
                        first.shown.display()
                    )),
                    None => Obstacle::Stray(NO_PROGRAM.into()),
                };
                Entry::not_run(text(&first.shown), obstacle)
            });
            if is_plain && entry.obstacle.is_some() {
                member.is_student = !matches!(entry.obstacle, Some(Obstacle::Stray(_)));
                faults.clear();
            }
        }
        Ok((member, faults))
    }

    /// Whether an entry of a plain class needs no unpacking.
    fn is_read_as_it_is(&self, upload: &Upload) -> bool {
        let is_archive = |name: &Path| is_other_archive(name) || crate::problem::is_archive(name);
        match upload.item.path() {
            Some(path) if upload.item.is_folder => {
                let files = || crate::walk::files_in(path).unwrap_or_default();
                is_program(path, &self.host.languages)
                    || !files().iter().any(|file| is_archive(&path.join(file)))
            }
            Some(path) if path.is_symlink() => true,
            _ => {
                !(upload.item.is_folder
                    || upload.item.is_zip()
                    || is_other_archive(upload.item.name.as_ref()))
            }
        }
    }

    fn as_it_is(&mut self, upload: &Upload) -> Result<Entry> {
        let name = text(&upload.shown);
        if upload.is_named {
            return Ok(Entry::new(name, &upload.shown));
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
                return Ok(Entry::not_run(name, Obstacle::Unusable(error.message)));
            }
            path => path?,
        };
        let stray = match path.is_symlink() {
            // It could lead to the answers or to somebody else's solution.
            true => Some(LINK),
            false => Some(NO_PROGRAM).filter(|_| !is_program(&path, &self.host.languages)),
        };
        Ok(Entry {
            obstacle: stray.map(|why| Obstacle::Stray(why.into())),
            shown_path: Some(text(&upload.full_name)),
            ..Entry::new(name, &path)
        })
    }

    /// Gives the member an entry for each problem, and returns the files that fit none.
    fn sort_out(&mut self, uploads: &[Upload], member: &mut Member) -> Result<Vec<Fault>> {
        let (task, languages) = (self.task, &self.host.languages);
        let mut collector = Collector::new(self.host, task, &mut self.workspace);
        let Contents {
            files,
            mut faults,
            earlier,
        } = collector.uploads(uploads)?;
        let programs = Programs::new(&files, task, languages);
        let Matching {
            choices,
            faults: left_over,
        } = programs.matching();
        let is_plain_problem =
            task.assignment().is_none() && uploads.iter().all(|it| it.label.is_none());
        let is_missing = |choice: &Choice| matches!(choice, Choice::Missing);
        // In a plain class, a zip without a program is skipped as a folder without one is.
        if !(is_plain_problem && choices.iter().all(is_missing)) {
            faults.extend(left_over);
        }
        if choices.iter().any(is_missing) {
            let earlier = collector.earlier(earlier)?;
            let earlier = Programs::new(&earlier, task, languages);
            let missing = choices
                .iter()
                .enumerate()
                .filter(|(_, choice)| is_missing(choice));
            for file in missing.flat_map(|(problem, _)| earlier.likeliest(earlier.claimed(problem)))
            {
                faults.push(Fault {
                    shown: earlier.files[file].node.shown.clone(),
                    reason: "the resubmission that replaced it has nothing for its problem".into(),
                });
            }
            faults.extend(uploads.iter().filter_map(|upload| self.typed_work(upload)));
        }
        let mut graded = BTreeSet::new();
        for choice in choices {
            member.entries.push(match choice {
                Choice::Missing | Choice::Unordered(_) => None,
                Choice::One(program, replaced) => {
                    graded.extend(&program.files);
                    Some(self.entry(&programs, uploads, &program, &replaced)?)
                }
                Choice::Unclear(rivals) => {
                    let names: Vec<String> =
                        rivals.iter().map(|it| root_of(&programs, it)).collect();
                    let why = format!(
                        "several programs are for this problem ({}); keep only one",
                        names.join(", ")
                    );
                    let name = rivals
                        .first()
                        .map(|it| self.name_of(&programs, uploads, it));
                    name.map(|name| Entry::not_run(name, Obstacle::Unusable(why)))
                }
            });
        }
        let graded: Vec<_> = graded
            .into_iter()
            .map(|file: usize| &files[file].node)
            .collect();
        let marked_late = |upload: &Upload| upload.label.as_ref()?.late;
        member.late = match &graded[..] {
            [] => uploads.iter().filter_map(marked_late).max(),
            _ => graded
                .iter()
                .filter_map(|node| marked_late(&uploads[node.upload]))
                .max(),
        };
        if let [upload] = uploads {
            let paths: Vec<&Path> = graded.iter().map(|node| &*node.path).collect();
            member.late = member.late.or(self.committed_late(upload, &paths)?);
        }
        Ok(faults)
    }

    /// Text or a link that was typed into the platform may be the solution that is missing.
    fn typed_work(&self, upload: &Upload) -> Option<Fault> {
        let label = upload.label.as_ref().filter(|label| label.is_typed)?;
        let name = Some(&*label.original).filter(|name| !name.is_empty());
        (!self
            .task
            .ignores(name.unwrap_or("onlinetext.html").as_ref()))
        .then(|| Fault {
            shown: upload.shown.clone(),
            reason:
                "online text or a link is not graded; if it is a solution, save it as a source file"
                    .into(),
        })
    }

    fn name_of(&self, programs: &Programs, uploads: &[Upload], program: &Program) -> String {
        match self.task {
            Task::Problem(_) => text(&uploads[programs.files[program.lead].node.upload].shown),
            Task::Assignment(_) => root_of(programs, program),
        }
    }

    fn entry(
        &mut self,
        programs: &Programs,
        uploads: &[Upload],
        program: &Program,
        replaced: &[usize],
    ) -> Result<Entry> {
        let name = self.name_of(programs, uploads, program);
        let node = |file: &usize| &programs.files[*file].node;
        let nodes = program.files.iter().map(node);
        let lead = node(&program.lead);
        let copies = nodes.clone().flat_map(|node| node.replaced.iter().cloned());
        let replaced: BTreeSet<String> = copies
            .chain(replaced.iter().map(|file| text(&node(file).shown)))
            .collect();
        let files: Vec<_> = nodes.map(|node| (&*node.name, &*node.path)).collect();
        let is_named = uploads[lead.upload].is_named && uploads[lead.upload].shown == lead.shown;
        let path = match files.len() == 1 && is_named {
            // A source that the user named may include the headers beside it.
            true => Ok(lead.path.clone()),
            false => self.workspace.put_together(&files),
        };
        let shown_path = if files.len() == 1 {
            text(&lead.shown)
        } else {
            name.clone()
        };
        match path {
            Err(error) if error.exit == Exit::Usage => {
                Ok(Entry::not_run(name, Obstacle::Unusable(error.message)))
            }
            path => Ok(Entry {
                shown_path: Some(shown_path),
                replaced: replaced.into_iter().collect(),
                ..Entry::new(name, &path?)
            }),
        }
    }

    /// Whether the last commit to these files came after the deadline, if the upload is a repository.
    fn committed_late(&mut self, upload: &Upload, files: &[&Path]) -> Result<Option<bool>> {
        let due = self.task.assignment().and_then(|assignment| assignment.due);
        // A repository that a student uploaded does not tell when it was uploaded.
        let is_clone = upload
            .label
            .as_ref()
            .is_none_or(|label| label.platform == Platform::GithubClassroom);
        let (Some(due), Some(repository), true) = (due, upload.item.path(), is_clone) else {
            return Ok(None);
        };
        let scratch = self.workspace.for_unpacking()?;
        let names: Option<Vec<&Path>> = files
            .iter()
            .map(|file| file.strip_prefix(repository).ok())
            .collect();
        let names = names.filter(|names| !names.is_empty());
        let time = names.and_then(|names| git::last_change(repository, &names, &scratch));
        Ok(time.map(|time| time > due))
    }
}

/// The path in the download of the file or folder that is named after the problem.
fn root_of(programs: &Programs, program: &Program) -> String {
    let shown = &programs.files[program.lead].node.shown;
    text(shown.ancestors().nth(program.levels).unwrap_or(shown))
}
