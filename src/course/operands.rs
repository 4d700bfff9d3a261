//! Tells, for each path that the user named, whether it is a class or one student's work.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::item::Item;
use super::layout::{Layout, Listing};
use super::task::Task;
use super::upload::Upload;
use crate::engine::Request;
use crate::error::{Error, Result};
use crate::problem::{Bounds, is_archive};

/// Folders of these names belong to a project, and are no students.
const PROJECT_FOLDERS: [&str; 4] = ["src", "include", "lib", "tests"];

pub struct Operands<'a> {
    pub request: &'a Request,
    pub task: Task<'a>,
    pub paths: &'a [PathBuf],
    /// Each folder or zip is one student's work.
    pub whole: bool,
}

impl<'a> Operands<'a> {
    pub fn layout(&self) -> Result<Layout<'a>> {
        let mut layout = Layout::new(self.request, self.task);
        if self.task.assignment().is_some() && self.add_together(&mut layout)? {
            return Ok(layout);
        }
        for path in self.paths {
            if !self.whole && is_container(path) {
                self.add_download(&mut layout, path)?;
            } else {
                let upload = self.upload(&layout, path)?;
                layout.add_student(path.to_string_lossy().into(), vec![upload]);
            }
        }
        Ok(layout)
    }

    /// Paths such as `sum.c max.py` or `class/*` are parts of one whole, and no classes of their own.
    fn add_together(&self, layout: &mut Layout) -> Result<bool> {
        let items = self
            .paths
            .iter()
            .map(|path| Item::named(path, self.request.engine.encoding));
        let listing = Listing {
            folder: String::new(),
            wrapper: None,
            items: items.collect::<Result<_>>()?,
        };
        let has_files = !self.paths.iter().all(|path| is_container(path));
        let is_labelled = layout.labels(&listing).iter().any(Option::is_some);
        let is_part =
            |item| layout.is_named_after_a_problem(item) && layout.flat_name(item).is_none();
        let are_problems = self.paths.len() > 1 && listing.items.iter().all(is_part);
        if !(has_files || are_problems || (is_labelled && !self.whole)) {
            return Ok(false);
        }
        if !is_labelled && (self.whole || self.is_own_work(layout, &listing)) {
            let uploads = self.paths.iter().map(|path| self.upload(layout, path));
            let names: Vec<_> = self
                .paths
                .iter()
                .map(|path| path.to_string_lossy())
                .collect();
            layout.add_student(names.join(" "), uploads.collect::<Result<_>>()?);
        } else {
            layout.add_class(listing, Path::new(""), false);
        }
        Ok(true)
    }

    fn upload(&self, layout: &Layout, path: &Path) -> Result<Upload> {
        let encoding = self.request.engine.encoding;
        let item = match self.task {
            // The reader of programs has its own message for a path that is missing.
            Task::Problem(_) if !is_container(path) => Item::on_disk(path, encoding),
            _ => Item::named(path, encoding)?,
        };
        let mut upload = Upload::new(item, path.into());
        upload.is_named = true;
        if layout.is_named_after_a_problem(&upload.item) {
            upload.original = upload.item.name.clone();
        }
        Ok(upload)
    }

    fn add_download(&self, layout: &mut Layout, path: &Path) -> Result<()> {
        let encoding = self.request.engine.encoding;
        let folder = match path.is_dir() {
            true => Item::named(path, encoding)?,
            false => {
                Item::open_zip(path, encoding).map_err(|error| error.within(path.display()))?
            }
        };
        let is_only_path = self.paths.len() == 1;
        let mut listing = layout.unwrapped(&folder)?;
        let is_plain = layout.labels(&listing).iter().all(Option::is_none);
        if is_plain && self.task.assignment().is_some() && self.is_own_work(layout, &listing) {
            let is_student = |name: &String| is_only_path && !PROJECT_FOLDERS.contains(&&**name);
            let name = listing.wrapper.filter(is_student);
            let name = name.unwrap_or_else(|| path.to_string_lossy().into());
            let upload = self.upload(layout, path)?;
            layout.add_student(name, vec![upload]);
            return Ok(());
        }
        if is_plain && self.task.assignment().is_none() && path.is_dir() {
            // The only folder in a plain class is its only student.
            listing.folder = folder.name.clone();
            listing.items = folder.children(encoding)?;
        }
        if is_plain
            && !listing
                .items
                .iter()
                .any(|item| self.holds_work(layout, item))
        {
            let path = path.display();
            return Err(Error::usage(format!("{path} holds no submissions")));
        }
        layout.add_class(listing, path, !is_only_path);
        Ok(())
    }

    fn holds_work(&self, layout: &Layout, item: &Item) -> bool {
        let mut pending = vec![(item.clone(), 0)];
        while let Some((item, depth)) = pending.pop() {
            if !item.is_folder {
                if layout.may_be_work(&item) || item.may_be_runnable() {
                    return true;
                }
            } else if depth < Bounds::WIDEST.depth {
                let children = item
                    .children(self.request.engine.encoding)
                    .unwrap_or_default();
                pending.extend(children.into_iter().map(|child| (child, depth + 1)));
            }
        }
        false
    }

    /// Whether the entries are problems, and not students.
    fn is_own_work(&self, layout: &Layout, listing: &Listing) -> bool {
        let items = listing
            .items
            .iter()
            .filter(|item| !layout.is_teachers(item));
        let is_problem =
            |item: &Item| layout.is_named_after_a_problem(item) && layout.flat_name(item).is_none();
        let is_project = |item: &Item| item.is_folder && PROJECT_FOLDERS.contains(&&*item.name);
        let (problems, others): (Vec<_>, Vec<_>) = items.clone().partition(|item| is_problem(item));
        let has_work = items.clone().any(|item| self.holds_work(layout, item));
        let students: HashSet<String> = others
            .iter()
            .filter(|item| !is_project(item) && self.holds_work(layout, item))
            .filter_map(|item| Some(layout.plain_student(item)?.0))
            .collect();
        let are_namesakes = problems
            .iter()
            .all(|item| self.holds_another_problem(layout, item));
        let has_own_parts = !are_namesakes || others.iter().any(|item| is_project(item));
        has_work && (students.is_empty() || (has_own_parts && students.len() == 1))
    }

    /// A folder such as `max/` that holds `sum.c` may be that of a student called Max.
    fn holds_another_problem(&self, layout: &Layout, item: &Item) -> bool {
        let own = layout.problems_of(&item.name, item);
        let is_another = |child: &Item| {
            let problems = layout.problems_of(&child.name, child);
            !problems.is_empty() && problems != own
        };
        let children = item.children(self.request.engine.encoding);
        item.is_folder && children.is_ok_and(|children| children.iter().any(is_another))
    }
}

fn is_container(path: &Path) -> bool {
    path.is_dir() || is_archive(path)
}
