//! Reads the keys that a `problem.toml` shares with the problems of an `assignment.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use toml::{Spanned, Value};

use super::loader::Loader;
use crate::check::{Checker, Comparison};
use crate::error::Result;
use crate::problem::model::ProgramFile;
use crate::problem::named_checker::named_checker;
use crate::problem::settings::Settings;
use crate::problem::spec::{self, Arguments, Text};
use crate::sources::Harness;
use crate::text::{self, Encoding};
use crate::units::parse_duration;

/// The keys as they were written.
pub struct WrittenSettings<'a> {
    pub time: &'a Option<Spanned<Value>>,
    pub memory: &'a Option<Spanned<Value>>,
    pub checker: &'a Option<Spanned<Value>>,
    pub drivers: &'a [Text],
    pub function: &'a Option<Text>,
    pub flags: &'a BTreeMap<String, Spanned<Arguments>>,
}

impl WrittenSettings<'_> {
    /// `text` is that of the file at `path`, in which they were written.
    pub fn read(&self, path: &Path, text: &str) -> Result<Settings> {
        let loader = Loader::new(path, text, Encoding::default());
        let driver = |name: &Text| loader.path(name.get_ref(), name);
        let function = |name: &Text| {
            Harness::function_name(name.get_ref()).map_err(|cause| loader.fault(name, &cause))
        };
        let flags = self.flags.iter().map(|(extension, words)| {
            Ok((extension.clone(), loader.words(words.get_ref(), words)?))
        });
        Ok(Settings {
            time: loader.quantity(self.time, parse_duration)?,
            memory: loader.quantity(self.memory, str::parse)?,
            checker: self
                .checker
                .as_ref()
                .map(|it| checker(&loader, it))
                .transpose()?,
            drivers: self.drivers.iter().map(driver).collect::<Result<_>>()?,
            function: self.function.as_ref().map(function).transpose()?,
            flags: flags.collect::<Result<_>>()?,
            samples: None,
        })
    }
}

fn checker(loader: &Loader, value: &Spanned<Value>) -> Result<Checker<ProgramFile>> {
    let checker = match value.get_ref().clone().try_into() {
        Ok(spec::Checker::Named(name)) => named_checker(&name),
        Ok(spec::Checker::Float { float }) => (0.0..f64::INFINITY)
            .contains(&float)
            .then(|| Checker::Compare(Comparison::float(float))),
        Ok(spec::Checker::Program { program, protocol }) => {
            Some(Checker::Programs(vec![ProgramFile::new(
                loader.path(&program, value)?,
                protocol,
            )]))
        }
        Err(_) => None,
    };
    checker.ok_or_else(|| {
        let keys = value.get_ref().as_table().into_iter().flat_map(|table| table.keys()).map(String::as_str);
        let known = ["lines", "tokens", "words", "exact", "contains", "regex", "json", "float", "program", "protocol"];
        let mut slips = keys.chain(value.get_ref().as_str()).filter(|word| !known.contains(word));
        let help = match slips.find_map(|word| text::nearest(word, known)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => r#"write "lines", "tokens", "words", "exact", "contains", "regex", "json", "builtin:ID", { float = 1e-6 } or { program = "check.cpp", protocol = "testlib", "kattis" or "cms" }"#.into(),
        };
        loader.file.error(value.span(), "this is not a checker", Some(&help))
    })
}
