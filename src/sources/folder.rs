//! Reads the program that a folder holds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::neighbours::{loaded_by, reads_input};
use super::project::{self, Clues, Project};
use super::reader::{Reader, Reading, add_venv};
use super::recognise::{is_library, is_program, programs_in};
use super::{gather, go, headers, tree};
use crate::engine::{Files, Language, Source, Syntax, executable};
use crate::error::{Context, Error, Result};

impl Reader<'_> {
    pub(super) fn folder(&self, path: &Path) -> Result<Source> {
        let Reading {
            trusted,
            entry,
            problem,
            ..
        } = self.reading;
        let problem_id = problem.map(|(id, _)| id).filter(|_| !trusted);
        let mut files = gather::folder(path, self.languages, trusted)?;
        if trusted {
            gather::keep_legal(&mut files, self.reading.is_legal);
        } else {
            project::drop_extras(&mut files, self.languages, problem_id);
            if files.keys().any(|name| is_build_script(name))
                && !programs_in(path, self.languages)
                    .iter()
                    .all(|it| is_build_script(it))
            {
                files.retain(|name, _| !is_build_script(name));
            }
        }
        if let Some(script) = self.script_over_modules(path, &files)? {
            return Ok(script);
        }
        let scripted = trusted
            && ["build", "run"]
                .iter()
                .any(|script| files.contains_key(Path::new(script)));
        let fault = |cause: String| Error::usage(format!("{} {cause}", path.display()));
        let language = match (
            self.chosen.filter(|it| !it.is_packed),
            &self.languages_in(&files)[..],
        ) {
            _ if scripted => self.languages.named("scripts")?,
            (Some(language), _) | (None, &[language]) => language,
            (None, []) => return self.lone_program(path),
            (None, several) => {
                let names: Vec<&str> = several
                    .iter()
                    .map(|language| language.name.as_str())
                    .collect();
                return Err(fault(format!(
                    "mixes {}; keep one, or choose with --lang",
                    names.join(" and ")
                )));
            }
        };
        let mut source = Source::new(language, Files::new(), "run".into());
        source.add_folder(files, self.languages, self.reading.encoding, trusted);
        if !scripted {
            if let (1, Some(only)) = (source.files.len(), source.files.keys().next()) {
                return self.file(&path.join(only), Some(path));
            }
            source
                .choose_main(Clues {
                    entry,
                    problem_id,
                    trusted,
                })
                .map_err(fault)?;
            self.complete(&mut source, path)?;
        }
        Ok(Source {
            path: Some(path.join(&source.main)),
            ..source
        })
    }

    /// A script that only its `#!` line makes known is the program, if the sources are merely its modules.
    fn script_over_modules(&self, folder: &Path, files: &Files) -> Result<Option<Source>> {
        let is_script = |(name, bytes): &(&PathBuf, &Vec<u8>)| {
            let interpreter = str::from_utf8(bytes).ok().and_then(executable::interpreter);
            let is_shell = |name| self.languages.find(name).is_some_and(|it| it.id == "shell");
            interpreter.is_some_and(|it| !is_shell(it)) && self.languages.of_file(name).is_none()
        };
        let scripts = Vec::from_iter(files.iter().filter(is_script));
        let present = project::languages_in(files, self.languages);
        let projects = Vec::from_iter(present.iter().map(|language| Project { files, language }));
        let is_open = self.chosen.is_none()
            && !self.reading.trusted
            && projects.iter().all(Project::is_scripted);
        let ([(script, _)], true) = (&scripts[..], is_open && !projects.is_empty()) else {
            return Ok(None);
        };
        let source = self.file(&folder.join(script), Some(folder))?;
        // Otherwise the script may only be there to try the program.
        let is_module = |name: &Path| {
            !reads_input(&files[name])
                && source
                    .files
                    .keys()
                    .any(|it| *it != source.main && name.ends_with(it))
        };
        let is_whole =
            source.files.len() > 1 && projects.iter().flat_map(Project::programs).all(is_module);
        Ok(is_whole.then_some(source))
    }

    /// The languages of a folder, less those of files that its only program has no use for.
    fn languages_in(&self, files: &Files) -> Vec<&Arc<Language>> {
        let mut present = project::languages_in(files, self.languages);
        let programs_of = |language: &&Arc<Language>| {
            let project = Project { files, language };
            Vec::from_iter(project.programs().into_iter().map(Path::to_owned))
        };
        if present.len() > 1
            && let [main] = &Vec::from_iter(present.iter().flat_map(programs_of))[..]
        {
            let unused = tree::leftovers(files, main, self.languages);
            let used = || files.keys().filter(|name| !unused.contains(name));
            present.retain(|language| {
                used()
                    .filter_map(|it| self.languages.of_file(it))
                    .any(|it| it.id == language.id)
            });
        }
        present
    }

    /// Does for a folder's program what its own tools would.
    fn complete(&self, source: &mut Source, folder: &Path) -> Result<()> {
        let root = folder.canonicalize().reading(folder)?;
        let main = root.join(&source.main);
        let reach = self.reach(&main, Some(&root));
        add_venv(source, &reach);
        go::link_packages(source);
        if self.reading.trusted {
            return Ok(());
        }
        if source.language.family() == "shell" {
            let needs = reach.needs(&source.language, source.main_text().as_bytes())?;
            // It may write to a file of which it handed in an old version, so that is copied for each run.
            let data = needs
                .keys()
                .filter(|path| !is_program(path, self.languages) && !is_library(path));
            source
                .data
                .extend(data.filter_map(|path| Some(path.strip_prefix(&root).ok()?.into())));
            self.add_needs(source, needs, &root);
        }
        if source.language.syntax == Some(Syntax::C) {
            headers::forward(&mut source.files);
        }
        if source.language.compile.iter().any(|it| it == "{sources}") {
            source.spare = tree::leftovers(&source.files, &source.main, self.languages);
        }
        Ok(())
    }

    /// The executable or script that no other starts, in a folder that has no source with a known extension.
    fn lone_program(&self, folder: &Path) -> Result<Source> {
        let mut programs = programs_in(folder, self.languages);
        if programs.len() > 1 {
            programs.retain(|it| !is_build_script(it));
            let mut started = HashSet::new();
            for program in &programs {
                let names = loaded_by(program, self.languages).into_iter();
                started.extend(names.filter(|name| !program.ends_with(name)));
            }
            programs.retain(|it| !started.iter().any(|name| it.ends_with(name)));
        }
        let fault = match &programs[..] {
            [only] => return self.file(only, Some(folder)),
            [] => "holds no source file in a known language",
            _ => "holds several executables, and does not show which is the program; keep only one",
        };
        Err(Error::missing_toolchain(format!(
            "{} {fault}",
            folder.display()
        )))
    }
}

fn is_build_script(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    ["build", "compile", "configure", "make"].contains(&name.trim_end_matches(".sh"))
}
