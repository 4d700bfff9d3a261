//! Walks `data/`: the tests in the order that they run, their arguments, and the folders that group them.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::super::compressed;
use super::super::data::{self, listed};
use super::super::model::{Problem, ProgramFile, Test, ValidatorTest, Validity};
use super::package::{Package, is_legal};
use super::validators::INPUT_FOLDERS;
use crate::blob::Blob;
use crate::check::{Checker, Comparison};
use crate::error::{Context, Error, Result};
use crate::problem::yaml::Node;
use crate::sources::is_clutter;

const MOST_DEPTH: usize = 16;
/// Links between folders can multiply a few files into very many.
const MOST_ENTRIES: usize = 500_000;

const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range input_validator_flags \
    output_validator_flags max_score score_aggregation static_validation_score require_pass scoring args \
    input_validator_args output_validator_args static_validator_args input_visualizer_args \
    output_visualizer_args full_feedback hint description";

pub struct Folder {
    /// Its path under `data/`.
    pub name: String,
    pub settings: Option<Node>,
    pub tests: Range<usize>,
    /// Those that hold tests.
    pub folders: Vec<Folder>,
}

impl Folder {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.settings.as_ref()?.get(key)
    }

    /// The first use of one of `keys`, here or beneath.
    pub fn find(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter()
            .find_map(|key| self.get(key))
            .or_else(|| self.folders.iter().find_map(|folder| folder.find(keys)))
    }
}

struct Walk<'a> {
    package: &'a Package<'a>,
    problem: &'a Problem,
    /// `validator_flags`, which come before each group's own.
    common_flags: Vec<String>,
    /// Each test without its data, then its input and answer.
    found: Vec<(Test, PathBuf, Option<PathBuf>)>,
    entries: usize,
}

/// `problem` has its validators already.
pub fn read(package: &Package, problem: &mut Problem) -> Result<(Vec<Test>, Folder)> {
    let top = package.folder.join("data");
    let places = Validity::places(package.folder);
    for path in package.entries(&top)? {
        let name = package.shown(&path);
        if places.iter().any(|(_, place)| *place == path) {
            continue;
        }
        if ["data/invalid_", "data/valid_", "data/bad"]
            .iter()
            .any(|start| name.starts_with(start))
        {
            let reason = "only invalid_input, invalid_output and valid_output are run";
            problem.unchecked.push((name, reason.into()));
        } else if !matches!(&*name, "data/sample" | "data/secret")
            && (path.is_dir()
                || compressed::plain_name(&name)
                    .unwrap_or(&name)
                    .ends_with(".in"))
        {
            package.events.warn(format!(
                "{} is left out; tests belong in data/sample or data/secret",
                path.display()
            ));
        }
    }
    let mut walk = Walk {
        package,
        problem,
        common_flags: Vec::new(),
        found: Vec::new(),
        entries: 0,
    };
    let mut defaults = Test::default();
    if let Some(flags) = package.settings.get("validator_flags") {
        defaults.checker_flags = walk.checker_flags(flags)?;
        walk.common_flags = defaults.checker_flags.to_vec();
    }
    let root = walk.folder(&top, "", &defaults)?;
    let fault = |message: String| Error::usage(message).within(package.folder.display());
    if walk.found.is_empty() {
        return Err(fault(
            "there are no tests; put NAME.in and NAME.ans in data/secret, or run the package's generators"
                .into(),
        ));
    }
    if walk.found.iter().all(|(test, ..)| test.sample) {
        package.events.warn(format!(
            "{} has no secret tests, so only the samples are judged",
            top.display()
        ));
    }
    let tests = data::read_all(&walk.found, |(test, input, answer)| {
        let is_lacking = answer.is_none() && !package.interactive;
        let answer = answer.as_deref().map_or(Ok(Blob::default()), data::read)?;
        Ok(Test {
            lacks_answer: is_lacking.then(|| package.shown(input)),
            input: data::read(input)?,
            answer,
            ..test.clone()
        })
    })?;
    let template = match &root.settings {
        Some(settings) => walk.configure(&defaults, settings)?,
        None => defaults,
    };
    let found: Vec<_> = (places.iter())
        .map(|(validity, path)| (path, walk.validator_tests(path, *validity, &template)))
        .collect();
    for (path, found) in found {
        match found {
            Ok(found) => problem.validator_tests.extend(found),
            Err(error) => package.leave_out(path, &error, problem),
        }
    }
    problem.answers_may_be_hints = true;
    Ok((tests, root))
}

/// The names of the files and of the folders in a folder.
fn list(folder: &Path) -> Result<(HashSet<String>, HashSet<String>)> {
    let (mut files, mut folders) = (HashSet::new(), HashSet::new());
    if !folder.is_dir() {
        return Ok((files, folders));
    }
    for entry in folder.read_dir().reading(folder)? {
        let entry = entry.reading(folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        let own_kind = entry.file_type().reading(folder)?;
        // A broken link stays in, so that reading it is an error that names it.
        let kind = if own_kind.is_symlink() {
            entry
                .path()
                .metadata()
                .map_or(own_kind, |it| it.file_type())
        } else {
            own_kind
        };
        if kind.is_dir() {
            folders.insert(name);
        } else if kind.is_file() || kind.is_symlink() {
            let is_data = |plain: &&str| plain.ends_with(".in") || plain.ends_with(".ans");
            let plain = compressed::plain_name(&name).filter(is_data);
            files.insert(plain.unwrap_or(&name).to_owned());
        } else {
            return Err(Error::usage(format!(
                "{} is not a regular file; remove it",
                entry.path().display()
            )));
        }
    }
    Ok((files, folders))
}

impl Walk<'_> {
    /// `inherited` is a test without data, which has the arguments that the folders above give.
    fn folder(&mut self, path: &Path, name: &str, inherited: &Test) -> Result<Folder> {
        self.package.links.check(path)?;
        let (files, subfolders) = list(path)?;
        self.entries += files.len() + subfolders.len();
        if name.matches('/').count() >= MOST_DEPTH || self.entries > MOST_ENTRIES {
            return Err(Error::usage(format!(
                "{}: the tests nest more than {MOST_DEPTH} folders deep or have more than {MOST_ENTRIES} files; \
                 look for a link to a folder above",
                path.display()
            )));
        }
        let file = ["test_group.yaml", "testdata.yaml"]
            .into_iter()
            .find(|file| files.contains(*file));
        let settings = file
            .map(|file| self.package.read_with_constants(&path.join(file)))
            .transpose()?;
        let template = settings
            .as_ref()
            .map_or(Ok(inherited.clone()), |settings| {
                self.configure(inherited, settings)
            })?;

        let is_root = name.is_empty();
        let tests = files
            .iter()
            .filter_map(|file| file.strip_suffix(".in"))
            .filter(|_| !is_root);
        let groups = subfolders.iter().map(String::as_str).filter(|folder| {
            if is_root {
                matches!(*folder, "sample" | "secret")
            } else {
                !folder.ends_with(".files")
            }
        });
        let mut members: Vec<(&str, bool)> = tests
            .map(|test| (test, false))
            .chain(groups.map(|group| (group, true)))
            .collect();
        members.sort_unstable();
        self.name_orphans(path, &files, &subfolders);
        let mut archives =
            Vec::from_iter(files.iter().filter(|it| compressed::is_bundle(it)).cloned());
        archives.sort();
        compressed::warn_of_bundles(path, &archives, self.package.events);

        let (start, mut folders) = (self.found.len(), Vec::new());
        for (member, is_group) in members {
            let full_name = if is_root {
                member.to_owned()
            } else {
                format!("{name}/{member}")
            };
            let beside = |extension: &str, among: &HashSet<String>| {
                among
                    .get(&format!("{member}.{extension}"))
                    .map(|name| path.join(name))
            };
            if !is_legal(member.as_ref()) {
                self.package.warn_of_illegal_name(&path.join(member));
            } else if is_group {
                let folder = self.folder(&path.join(member), &full_name, &template)?;
                if !folder.tests.is_empty() {
                    folders.push(folder);
                } else if !is_root {
                    let shown = path.join(member);
                    self.package.events.warn(format!(
                        "{} is ignored, since it holds no tests",
                        shown.display()
                    ));
                }
            } else {
                for file in ["in", "ans", "yaml"]
                    .into_iter()
                    .filter_map(|extension| beside(extension, &files))
                {
                    self.package.links.check(&compressed::stored(&file))?;
                }
                if let Some(folder) = beside("files", &subfolders) {
                    self.package.links.files_beneath(&folder, |_| false)?;
                }
                let own = beside("yaml", &files)
                    .filter(|_| member != "testdata" && member != "test_group");
                let test = own.map_or(Ok(template.clone()), |own| {
                    self.configure(&template, &Node::read(&own)?)
                })?;
                let sample = full_name.starts_with("sample/");
                let test = Test {
                    name: full_name,
                    sample,
                    files: beside("files", &subfolders),
                    ..test
                };
                self.found.push((
                    test,
                    path.join(format!("{member}.in")),
                    beside("ans", &files),
                ));
            }
        }
        let name = if is_root { "data" } else { name }.to_owned();
        Ok(Folder {
            name,
            settings,
            tests: start..self.found.len(),
            folders,
        })
    }

    fn validator_tests(
        &mut self,
        folder: &Path,
        validity: Validity,
        template: &Test,
    ) -> Result<Vec<ValidatorTest>> {
        self.found.clear();
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        self.folder(folder, &name, template)?;
        self.package.links.files_beneath(folder, is_clutter)?;
        let test = |(settings, input, _)| ValidatorTest {
            validity,
            input,
            settings,
        };
        Ok(self.found.drain(..).map(test).collect())
    }

    /// Warns of the parts of tests whose input is missing, as after an incomplete checkout.
    fn name_orphans(&self, path: &Path, files: &HashSet<String>, folders: &HashSet<String>) {
        let lacks_input = |name: &&String| {
            let test = name.strip_suffix(".ans").or(name.strip_suffix(".files"));
            test.is_some_and(|test| {
                is_legal(test.as_ref()) && !files.contains(&format!("{test}.in"))
            })
        };
        let mut orphans: Vec<String> = files
            .iter()
            .chain(folders)
            .filter(lacks_input)
            .cloned()
            .collect();
        orphans.sort();
        if !orphans.is_empty() {
            let (path, orphans) = (path.display(), listed(&orphans));
            self.package
                .events
                .warn(format!("{path}: ignored for want of a .in file: {orphans}"));
        }
    }

    fn configure(&self, inherited: &Test, settings: &Node) -> Result<Test> {
        settings.check_keys(KEYS, self.package.events)?;
        if let Some(grading) = settings.get("grading")
            && grading.choice(&[("default", false), ("custom", true)])?
        {
            return Err(grading.fault(
                "custom graders are not supported; use `grading: default` with `grader_flags`",
            ));
        }
        if let Some(node) = settings.get("static_validation_score") {
            return Err(node.fault(
                "static validation is not supported; remove it to judge by the tests alone",
            ));
        }
        let mut test = inherited.clone();
        if let Some(arguments) = settings.get("args") {
            test.arguments = arguments.words()?.into();
        }
        if let Some(flags) = settings
            .get("output_validator_args")
            .or(settings.get("output_validator_flags"))
        {
            test.checker_flags = self.checker_flags(flags)?;
        }
        if let Some(flags) = settings
            .get("input_validator_args")
            .or(settings.get("input_validator_flags"))
        {
            let each = self
                .problem
                .validators
                .iter()
                .map(|validator| flags_for(validator, flags));
            test.validator_flags = each.collect::<Result<_>>()?;
        }
        Ok(test)
    }

    fn checker_flags(&self, node: &Node) -> Result<Arc<[String]>> {
        let own = if node.is_map() {
            if matches!(&self.problem.checker, Checker::Programs(programs) if programs.len() > 1) {
                return Err(node.fault(
                    "choosing an output validator for a group is not supported; merge them into one",
                ));
            }
            node.check_keys("name flags", self.package.events)?;
            node.get("flags").map_or(Ok(Vec::new()), Node::words)?
        } else {
            node.words()?
        };
        let flags = [self.common_flags.clone(), own].concat();
        if matches!(self.problem.checker, Checker::IcpcDefault) {
            Comparison::from_icpc_flags(&flags)
                .map_err(|cause| node.fault(format!("{cause}; correct the flags")))?;
        }
        Ok(flags.into())
    }
}

/// The flags are for all validators, for the one in `name`, or in a map by validator.
fn flags_for(validator: &ProgramFile, flags: &Node) -> Result<Vec<String>> {
    if !flags.is_map() {
        return flags.words();
    }
    let is_whole = |path: &&Path| {
        path.parent()
            .is_some_and(|parent| INPUT_FOLDERS.iter().any(|folder| parent.ends_with(folder)))
    };
    let program = validator
        .path
        .ancestors()
        .find(is_whole)
        .unwrap_or(&validator.path);
    let names = [program.file_name(), program.file_stem()];
    let mut names = names.into_iter().filter_map(|name| name?.to_str());
    let own = match (flags.get("name"), flags.get("flags")) {
        (Some(name), Some(own)) => {
            let name = name.text()?;
            names.any(|it| it == name).then_some(own)
        }
        _ => names.find_map(|name| flags.get(name)),
    };
    own.map_or(Ok(Vec::new()), Node::words)
}
