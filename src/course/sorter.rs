//! Turns what one student uploaded into a program for each problem, and tells whether it came late.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::choice::Choice;
use super::class::{ClassEntry, Obstacle};
use super::files::{Collector, Fault, File, Node};
use super::git;
use super::programs::{Program, Programs};
use super::record::Platform;
use super::task::Task;
use super::upload::Upload;
use super::workspace::Workspace;
use crate::engine::Request;
use crate::error::{Exit, Result};

pub struct Sorter<'a> {
    pub request: &'a Request,
    pub task: Task<'a>,
    pub workspace: Workspace<'a>,
}

#[derive(Default)]
pub struct Sorted {
    /// One for each problem.
    pub entries: Vec<Option<ClassEntry>>,
    pub late: Option<bool>,
    /// The files that fit no problem.
    pub faults: Vec<Fault>,
}

impl Sorter<'_> {
    pub fn sort(&mut self, uploads: &[Upload]) -> Result<Sorted> {
        let mut collector = Collector::new(self.request, self.task, &mut self.workspace);
        let contents = collector.uploads(uploads)?;
        let programs = Programs::new(&contents.files, self.task, &self.request.engine.languages);
        let matching = programs.matching();
        let choices = matching.choices;
        let mut faults = contents.faults;
        let is_plain_problem =
            self.task.assignment().is_none() && uploads.iter().all(|it| it.label.is_none());
        // In a plain class, a zip without a program is skipped as a folder without one is.
        if !(is_plain_problem && choices.iter().all(Choice::is_missing)) {
            faults.extend(matching.faults);
        }
        // A zip in a plain class is read as a folder is, by the name of its main file.
        if !is_plain_problem {
            faults.extend(matching.second_programs);
        }
        if choices.iter().any(Choice::is_missing) {
            let earlier = collector.earlier(contents.earlier)?;
            faults.extend(self.dropped_work(&earlier, &choices));
            faults.extend(uploads.iter().filter_map(|upload| self.typed_work(upload)));
        }
        let (mut entries, mut graded) = (Vec::new(), Vec::new());
        for choice in choices {
            entries.push(match choice {
                Choice::Missing | Choice::Unordered(_) => None,
                Choice::One(program, replaced) => {
                    graded.extend(program.files.iter().map(|file| &contents.files[*file].node));
                    Some(self.entry(&programs, uploads, &program, &replaced)?)
                }
                Choice::Unclear(candidates) => self.unclear(&programs, uploads, &candidates),
            });
        }
        let late = self.lateness(uploads, &graded)?;
        Ok(Sorted {
            entries,
            late,
            faults,
        })
    }

    /// The solutions to missing problems that only a replaced zip or folder holds.
    fn dropped_work(&self, earlier: &[File], choices: &[Choice]) -> Vec<Fault> {
        let programs = Programs::new(earlier, self.task, &self.request.engine.languages);
        let missing = (0..choices.len()).filter(|problem| choices[*problem].is_missing());
        let dropped = missing.flat_map(|problem| programs.likeliest(programs.claimed(problem)));
        let fault = |file: usize| Fault {
            shown: earlier[file].node.shown.clone(),
            reason: "the resubmission that replaced it has nothing for its problem".into(),
        };
        dropped.map(fault).collect()
    }

    /// Text or a link that was typed into the platform may be the solution that is missing.
    fn typed_work(&self, upload: &Upload) -> Option<Fault> {
        let label = upload.label.as_ref().filter(|label| label.is_typed)?;
        let name = Some(&*label.original).filter(|name| !name.is_empty());
        let is_ignored = self
            .task
            .ignores(name.unwrap_or("onlinetext.html").as_ref());
        let reason =
            "online text or a link is not graded; if it is a solution, save it as a source file";
        (!is_ignored).then(|| Fault {
            shown: upload.shown.clone(),
            reason: reason.into(),
        })
    }

    fn unclear(
        &self,
        programs: &Programs,
        uploads: &[Upload],
        candidates: &[Program],
    ) -> Option<ClassEntry> {
        let name = self.name_of(programs, uploads, candidates.first()?);
        let names: Vec<String> = candidates.iter().map(|it| root_of(programs, it)).collect();
        let names = names.join(", ");
        let why = format!("several programs are for this problem ({names}); keep only one");
        Some(ClassEntry::not_run(name, Obstacle::Unusable(why)))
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
    ) -> Result<ClassEntry> {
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
        let placed = match files.len() == 1 && is_named {
            // A source that the user named may include the headers beside it.
            true => Ok((PathBuf::new(), vec![lead.path.clone()])),
            false => self.workspace.put_together(&files),
        };
        let (folder, copies) = match placed {
            Err(error) if error.exit == Exit::Usage => {
                return Ok(ClassEntry::not_run(name, Obstacle::Unusable(error.message)));
            }
            placed => placed?,
        };
        let mut entry = ClassEntry::new(name, &folder);
        entry.replaced = replaced.into_iter().collect();
        if let [only] = &copies[..] {
            (entry.path, entry.shown_path) = (only.clone(), Some(text(&lead.shown)));
        } else {
            entry.shown_path = Some(entry.name.clone());
            let pairs = copies.into_iter().zip(&program.files);
            let mains =
                pairs.filter(|(_, file)| programs.rank(**file) == programs.rank(program.lead));
            entry.shown_files = mains
                .map(|(copy, file)| (copy, text(&node(file).shown)))
                .collect();
        }
        Ok(entry)
    }

    fn lateness(&mut self, uploads: &[Upload], graded: &[&Node]) -> Result<Option<bool>> {
        let is_marked = |upload: &Upload| upload.label.as_ref()?.late;
        if graded.is_empty() {
            return Ok(uploads.iter().filter_map(is_marked).max());
        }
        let marks = graded
            .iter()
            .filter_map(|node| is_marked(&uploads[node.upload]));
        match (marks.max(), uploads) {
            (None, [only]) => self.committed_late(only, graded),
            (late, _) => Ok(late),
        }
    }

    /// Whether the last commit to these files came after the deadline, if the upload is a repository.
    fn committed_late(&mut self, upload: &Upload, files: &[&Node]) -> Result<Option<bool>> {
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
            .map(|file| file.path.strip_prefix(repository).ok())
            .collect();
        let time = names.and_then(|names| git::last_change(repository, &names, &scratch));
        Ok(time.map(|time| time > due))
    }
}

/// The path in the download of the file or folder that is named after the problem.
fn root_of(programs: &Programs, program: &Program) -> String {
    let shown = &programs.files[program.lead].node.shown;
    text(shown.ancestors().nth(program.levels).unwrap_or(shown))
}

pub fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}
