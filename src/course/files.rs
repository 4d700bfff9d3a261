//! Lists one student's files under their original names, with zips unpacked and resubmissions applied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::copies::Mark;
use super::item::{Item, Room, STUDENT_BOUNDS};
use super::role::{FileRole, is_other_archive};
use super::task::Task;
use super::upload::Upload;
use super::workspace::Workspace;
use crate::blob::Blob;
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::sources::{MOST_BYTES, MOST_FILES, Outline, is_build_tree, is_code};

/// How many zips may lie one inside the other in a student's work.
const MOST_NESTING: usize = 3;
/// How many bytes at the top of a source are searched for the names of the files beside it.
const IMPORTS_WITHIN: u64 = 16 << 10;
pub const LINK: &str = "a symbolic link, which is not followed in a class";

/// A file or folder of a student's.
#[derive(Clone)]
pub struct Node {
    /// Its path within the student's work, in which a zip is a folder.
    pub name: PathBuf,
    /// Its path within the download.
    pub shown: PathBuf,
    pub path: PathBuf,
    /// The index of the student's upload that it is or lies in.
    pub upload: usize,
    pub attachment: Option<u64>,
    /// The zips that hold it, the outermost first.
    pub archives: Vec<PathBuf>,
    /// The earlier versions of it, and of the folders above it.
    pub replaced: Vec<String>,
}

pub struct File {
    pub node: Node,
    pub role: FileRole,
}

/// A file that cannot be graded, and why.
pub struct Fault {
    pub shown: PathBuf,
    pub reason: String,
}

#[derive(Default)]
pub struct Contents {
    pub files: Vec<File>,
    pub faults: Vec<Fault>,
    /// The folders and zips that a resubmission replaced.
    pub earlier: Vec<Node>,
}

pub struct Collector<'a, 'b> {
    request: &'a Request,
    task: Task<'a>,
    workspace: &'b mut Workspace<'a>,
    room: Room,
    contents: Contents,
    sources: usize,
    source_bytes: u64,
}

impl<'a, 'b> Collector<'a, 'b> {
    pub fn new(request: &'a Request, task: Task<'a>, workspace: &'b mut Workspace<'a>) -> Self {
        Self {
            request,
            task,
            workspace,
            room: Room::new(STUDENT_BOUNDS),
            contents: Contents::default(),
            sources: 0,
            source_bytes: 0,
        }
    }

    /// Typed work is left out. An error is the machine's fault, and never the student's.
    pub fn uploads(&mut self, uploads: &[Upload]) -> Result<Contents> {
        let mut nodes = Vec::new();
        for (index, upload) in uploads.iter().enumerate() {
            if upload.label.as_ref().is_some_and(|label| label.is_typed) {
                continue;
            }
            let folder = self.workspace.for_unpacking()?;
            let found = upload.item.fetch(&folder, &mut self.room).and_then(|path| {
                let node = Node {
                    name: Path::new(&upload.original)
                        .file_name()
                        .unwrap_or_default()
                        .into(),
                    shown: upload.shown.clone(),
                    path,
                    upload: index,
                    attachment: upload.label.as_ref().and_then(|label| label.attachment),
                    archives: Vec::new(),
                    replaced: Vec::new(),
                };
                match upload.item.is_folder && upload.original.is_empty() {
                    true => self.children(&node),
                    false => Ok(vec![node]),
                }
            });
            nodes.extend(self.or_fault(found, &upload.shown)?);
        }
        self.add_all(nodes)?;
        if let Some(first) = uploads.first().filter(|_| self.has_too_many_sources()) {
            // What was read may be half a program.
            self.contents.files.clear();
            self.contents.faults.push(Fault {
                shown: first.shown.clone(),
                reason: format!("the student's sources are more than {MOST_FILES} files or {MOST_BYTES}, which is the limit; remove those that are not theirs"),
            });
        }
        Ok(std::mem::take(&mut self.contents))
    }

    /// The files in versions that were replaced.
    pub fn earlier(&mut self, nodes: Vec<Node>) -> Result<Vec<File>> {
        nodes
            .into_iter()
            .try_for_each(|node| self.add_all(vec![node]))?;
        Ok(std::mem::take(&mut self.contents).files)
    }

    /// Lists what is wrong with a student's file, so that it costs nobody else.
    fn or_fault<T: Default>(&mut self, outcome: Result<T>, shown: &Path) -> Result<T> {
        match outcome {
            Err(error) if error.exit == Exit::Usage => {
                let (shown, reason) = (shown.into(), error.message);
                self.contents.faults.push(Fault { shown, reason });
                Ok(T::default())
            }
            outcome => outcome,
        }
    }

    fn add_all(&mut self, siblings: Vec<Node>) -> Result<()> {
        for node in self.latest(siblings) {
            let (shown, path) = (node.shown.clone(), node.path.to_string_lossy().into_owned());
            let outcome = self.add(node).map_err(|error| Error {
                message: error.message.replace(&path, &shown.to_string_lossy()),
                ..error
            });
            self.or_fault(outcome, &shown)?;
        }
        Ok(())
    }

    fn add(&mut self, mut node: Node) -> Result<()> {
        let is_opaque = node.path.is_symlink() || is_zip(&node) || is_other_archive(&node.name);
        if is_opaque && self.task.ignores(&node.name) {
            return Ok(());
        }
        if node.path.is_symlink() {
            return Err(Error::usage(LINK));
        }
        if is_zip(&node) {
            if node.archives.len() == MOST_NESTING {
                return Err(Error::usage(format!(
                    "zips lie more than {MOST_NESTING} deep, which is the limit; unpack it yourself"
                )));
            }
            let zip = Item::open_zip(&node.path, self.request.engine.encoding)?;
            node.path = zip.fetch(&self.workspace.for_unpacking()?, &mut self.room)?;
            node.name.set_extension("");
            node.archives.push(node.shown.clone());
        }
        if node.path.is_dir() {
            let children = self.children(&node)?;
            return self.add_all(children);
        }
        if is_other_archive(&node.name) || !node.path.is_file() {
            return Err(Error::usage(
                "only zip archives and plain files are read; unpack it into a folder",
            ));
        }
        if is_code(&node.name, &self.request.engine.languages) {
            self.sources += 1;
            self.source_bytes += node.path.metadata().map_or(0, |metadata| metadata.len());
            if self.has_too_many_sources() {
                return Ok(());
            }
        }
        let role = FileRole::of(&node.name, &node.path, &self.request.engine.languages)?;
        self.contents.files.push(File { node, role });
        Ok(())
    }

    fn has_too_many_sources(&self) -> bool {
        self.sources > MOST_FILES || self.source_bytes > MOST_BYTES.0
    }

    fn children(&self, folder: &Node) -> Result<Vec<Node>> {
        let encoding = self.request.engine.encoding;
        let items = Item::on_disk(&folder.path, encoding).children(encoding)?;
        let child = |item: &Item| {
            let path = item
                .path()
                .filter(|path| !item.is_folder || !is_build_tree(path))?;
            Some(Node {
                name: folder.name.join(&item.name),
                shown: folder.shown.join(&item.name),
                path: path.into(),
                ..folder.clone()
            })
        };
        Ok(items.iter().filter_map(child).collect())
    }

    /// Of the versions of each file, the latest under its original name. Where nothing tells which
    /// that is, all of them stay as they are.
    fn latest(&mut self, siblings: Vec<Node>) -> Vec<Node> {
        let mut versions: BTreeMap<PathBuf, Vec<(Age, Node)>> = BTreeMap::new();
        let is_marked = |node: &Node| self.task.without_mark(&node.name, false).is_some();
        let outlines = match siblings.iter().any(is_marked) {
            true => self.outlines(&siblings),
            false => Vec::new(),
        };
        for node in siblings {
            // `part-1.h` is no copy of `part.h` if a source includes it by that name.
            let names_it =
                |outline: &Outline| outline.names(&node.name, &self.request.engine.languages);
            let (original, age) = match outlines.iter().any(names_it) {
                true => (node.name.clone(), (node.attachment, Vec::new())),
                false => self.version(&node),
            };
            versions.entry(original).or_default().push((age, node));
        }
        let mut kept = Vec::new();
        for (original, mut versions) in versions {
            versions.sort_by(|(a, _), (b, _)| a.cmp(b));
            let is_tied = matches!(&versions[..], [.., (a, _), (b, _)] if a == b);
            let mut nodes: Vec<Node> = versions.into_iter().map(|(_, node)| node).collect();
            let Some(mut last) = nodes.pop_if(|_| !is_tied) else {
                kept.extend(nodes);
                continue;
            };
            last.name = original;
            last.replaced
                .extend(nodes.iter().map(|node| node.shown.to_string_lossy().into()));
            nodes.retain(|node| node.path.is_dir() || is_zip(node));
            self.contents.earlier.extend(nodes);
            kept.push(last);
        }
        kept
    }

    fn outlines(&self, nodes: &[Node]) -> Vec<Outline> {
        let languages = &self.request.engine.languages;
        let outline = |node: &Node| {
            let is_source = is_code(&node.name, languages) && node.path.is_file();
            let head = is_source.then(|| Blob::head_of(&node.path, IMPORTS_WITHIN))?;
            Some(Outline::new(&node.name, head, languages))
        };
        nodes.iter().filter_map(outline).take(MOST_FILES).collect()
    }

    /// Its name without the marks of copies, and how late a version it is.
    fn version(&self, node: &Node) -> (PathBuf, Age) {
        let is_folder = node.path.is_dir();
        let is_canvas_upload = node.attachment.is_some() && node.name.iter().count() == 1;
        let (mut name, mut copy_numbers) = (node.name.clone(), Vec::new());
        while let Some((base, mark)) = self.task.without_mark(&name, is_folder) {
            match mark {
                Mark::Brackets(number) => copy_numbers.insert(0, number),
                Mark::Dash if is_canvas_upload => {}
                Mark::Dash => break,
            }
            name.set_file_name(base);
        }
        (name, (node.attachment, copy_numbers))
    }
}

/// Orders the versions of a file: by Canvas's attachment id, and then by the numbers of the copies.
type Age = (Option<u64>, Vec<u32>);

fn is_zip(node: &Node) -> bool {
    let extension = node.name.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("zip") && node.path.is_file()
}
