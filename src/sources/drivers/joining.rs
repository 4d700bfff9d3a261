//! Joins a solution and the drivers of its language into one program.

use std::path::{Path, PathBuf};

use super::blame::Linked;
use super::edits;
use super::harness::Convention;
use crate::engine::includes::all_included;
use crate::engine::{Files, Source, Syntax, java};
use crate::error::{Error, Result};

/// What a driver calls the solution.
pub const SOLUTION: &str = "solution";
const OWN_MAIN: &str = "submitted_main";

pub struct Joining<'a> {
    pub source: Source,
    /// The problem's sources in the solution's language, in the order in which they were named.
    pub drivers: Vec<(PathBuf, Vec<u8>)>,
    pub convention: &'a Convention,
}

impl Joining<'_> {
    pub fn join(self) -> Result<Linked> {
        match self.source.language.syntax {
            Some(Syntax::C) => Ok(self.c()),
            Some(Syntax::Java) => Ok(self.java()),
            _ if self.source.language.family() == "go" => Ok(self.go()),
            _ if self
                .source
                .language
                .compile
                .iter()
                .any(|word| word == "{sources}") =>
            {
                Ok(self.together(None))
            }
            _ => self.by_import(),
        }
    }

    fn is_exercise(&self) -> bool {
        *self.convention == Convention::Exercise
    }

    fn edit_solution(&mut self, mut change: impl FnMut(&mut Vec<u8>)) {
        let sources: Vec<PathBuf> = self
            .source
            .sources()
            .into_iter()
            .map(Path::to_owned)
            .collect();
        let files = self.source.files.iter_mut();
        files
            .filter(|(name, _)| sources.contains(name))
            .for_each(|(_, text)| change(text));
    }

    fn move_main(&mut self, name: PathBuf) {
        let text = self
            .source
            .files
            .remove(&self.source.main)
            .unwrap_or_default();
        self.source.files.insert(name.clone(), text);
        self.source.main = name;
    }

    fn driver_with_main(&self, syntax: Syntax) -> Option<PathBuf> {
        let driver = self
            .drivers
            .iter()
            .find(|(_, text)| edits::has_main(text, syntax));
        driver.map(|(name, _)| name.clone())
    }

    fn start_at(&mut self, driver: &Path) {
        (self.source.main, self.source.shown_name) = (driver.into(), driver.display().to_string());
    }

    /// Of two files with one name, the problem's wins.
    fn together(mut self, driver: Option<PathBuf>) -> Linked {
        if driver.is_none() {
            self.make_way();
        }
        self.source.files.extend(self.drivers);
        Linked {
            driver: driver.map(|name| name.display().to_string()),
            ..Linked::without_driver(self.source)
        }
    }

    fn make_way(&mut self) {
        if self
            .drivers
            .iter()
            .any(|(name, _)| *name == self.source.main)
        {
            self.move_main(solution_name(&self.source.main, SOLUTION));
        }
    }

    fn c(mut self) -> Linked {
        let driver = self.driver_with_main(Syntax::C);
        let (both, own, sets_main_aside) = match self.convention {
            Convention::Exercise => (None, None, true),
            Convention::Polygon => (None, None, false),
            Convention::Cms { .. } => (Some("#define EVAL 1"), None, false),
            Convention::Dmoj { header, keeps_main } => (
                Some("#define SIGNATURE_GRADER 1"),
                Some(format!("#include \"{header}\"")),
                !keeps_main,
            ),
        };
        if sets_main_aside && driver.is_some() {
            self.edit_solution(|text| edits::rename_main(text, Syntax::C, OWN_MAIN));
        }
        if let Some(lines) = own {
            self.edit_solution(|text| edits::prepend(text, &lines));
        }
        if let Some(lines) = both {
            self.edit_solution(|text| edits::prepend(text, lines));
            self.drivers
                .iter_mut()
                .for_each(|(_, text)| edits::prepend(text, lines));
        }
        self.make_way();
        let included = all_included(&Files::from_iter(self.drivers.clone()));
        let as_solution = solution_name(&self.source.main, SOLUTION);
        if let Some(driver) = driver.as_ref().filter(|_| included.contains(&as_solution)) {
            if !self.source.files.contains_key(&as_solution) {
                self.move_main(as_solution);
            }
            self.start_at(driver);
        }
        let is_separate = !included
            .iter()
            .any(|name| self.source.files.contains_key(name));
        Linked {
            is_separate,
            ..self.together(driver)
        }
    }

    fn go(mut self) -> Linked {
        let driver = self.driver_with_main(Syntax::C);
        if let Some(driver) = driver.as_ref().filter(|_| self.is_exercise()) {
            if let Some(text) = self.source.files.get_mut(&self.source.main) {
                edits::join_package_main(text);
                edits::rename_main(text, Syntax::C, "_");
            }
            // The sources of one package lie in one folder.
            if self.source.main.parent() != driver.parent() {
                self.move_main(solution_name(&self.source.main, SOLUTION));
            }
        }
        self.make_way();
        self.together(driver)
    }

    fn java(mut self) -> Linked {
        let is_lone = self.is_exercise() && self.source.files.len() == 1;
        let in_package = |(_, text): &(PathBuf, Vec<u8>)| edits::leave_package(&mut text.clone());
        if is_lone && !self.drivers.iter().any(in_package) {
            self.edit_solution(|text| _ = edits::leave_package(text));
        }
        let (mut driver, is_exercise) = (None, self.is_exercise());
        for (name, text) in &mut self.drivers {
            let stem = name
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let names = |text: &[u8]| java::names(&String::from_utf8_lossy(text), &stem);
            // A student's own trial often lives in a class `Main` too.
            if let Some(class) = names(text).entry.filter(|_| is_exercise)
                && self
                    .source
                    .files
                    .values()
                    .any(|own| edits::declares_class(own, &class))
            {
                edits::rename_class(text, &class, &format!("{class}OfTheProblem"));
                *name = format!("{class}OfTheProblem.java").into();
            }
            let java::Names { public, entry } = names(text);
            if let Some(public) = public {
                *name = format!("{public}.java").into();
            }
            if let Some(entry) = entry.filter(|_| driver.is_none()) {
                (self.source.entry, driver) = (entry, Some(name.clone()));
            }
        }
        self.make_way();
        self.together(driver)
    }

    /// The driver is started, and imports the solution by a fixed name.
    fn by_import(mut self) -> Result<Linked> {
        let task = match self.convention {
            Convention::Cms { task } => Some(task.as_str()),
            _ => None,
        };
        let imports_task = |text: &str, task: &str| {
            let is_import = |line: &&str| {
                ["import", "uses", "mod"]
                    .iter()
                    .any(|it| has_word(line, it))
            };
            text.lines()
                .filter(is_import)
                .any(|line| has_word(line, task))
        };
        let found = self
            .drivers
            .iter()
            .enumerate()
            .find_map(|(index, (_, text))| {
                let text = String::from_utf8_lossy(text);
                let task = task.filter(|task| imports_task(&text, task));
                Some((
                    index,
                    task.or(has_word(&text, SOLUTION).then_some(SOLUTION))?,
                ))
            });
        let Some((index, stem)) = found else {
            if *self.convention == Convention::Polygon {
                return Ok(self.together(None));
            }
            let names = self
                .drivers
                .iter()
                .map(|(name, _)| name.display().to_string());
            return Err(Error::judge(format!(
                "the driver {} never uses the submission; import it as `{SOLUTION}`",
                Vec::from_iter(names).join(", ")
            )));
        };
        let (mut driver, syntax) = (self.drivers[index].0.clone(), self.source.language.syntax);
        let name = match syntax {
            Some(Syntax::Python) => PathBuf::from(format!("{stem}.py")),
            Some(Syntax::JavaScript) => PathBuf::from(format!("{stem}.js")),
            _ => solution_name(&self.source.main, stem),
        };
        // In a folder that has a file of that name, the file that starts is its author's own trial.
        if !self.source.files.contains_key(&name) {
            self.move_main(name.clone());
        }
        let is_exercise = self.is_exercise();
        match (
            syntax,
            self.source.files.get_mut(&name).filter(|_| is_exercise),
        ) {
            (Some(Syntax::JavaScript), Some(text)) => {
                // A driver that is an ES module makes all `.js` files such, unless it is an `.mjs` file.
                let is_module = edits::has_imports(text);
                if !is_module {
                    edits::export_declarations(text);
                }
                if edits::has_imports(&self.drivers[index].1) {
                    driver.set_extension(if is_module { "js" } else { "mjs" });
                    self.drivers[index].0.clone_from(&driver);
                } else if is_module {
                    return Err(Error::usage(format!(
                        "{} is an ES module, which the driver {} cannot load; write the driver with `import`",
                        self.source.shown_name,
                        driver.display()
                    )));
                }
            }
            (Some(Syntax::Rust), Some(text)) => {
                edits::rename_main(text, Syntax::Rust, "_submitted_main");
                edits::publish_items(text);
                let driver = &mut self.drivers[index].1;
                let written = String::from_utf8_lossy(driver);
                if !written.contains("mod solution") && !written.contains("solution.rs") {
                    driver.extend(b"\nmod solution;\n");
                }
            }
            _ => {}
        }
        self.start_at(&driver);
        Ok(self.together(Some(driver)))
    }
}

fn solution_name(main: &Path, stem: &str) -> PathBuf {
    Path::new(stem).with_extension(main.extension().unwrap_or_default())
}

fn has_word(text: &str, word: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.any(|other| other == word)
}
