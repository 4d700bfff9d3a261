//! Checks single values of a spec, with errors that point into the file.

use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use crate::error::{Error, Result};
use crate::input::{Format, FormatPart};
use crate::problem::spec::{Argument, Arguments, Spec, Text};
use crate::problem::spec_file::SpecFile;
use crate::text::Encoding;

pub struct Loader<'a> {
    pub file: SpecFile<'a>,
    pub folder: &'a Path,
    pub encoding: Encoding,
}

impl<'a> Loader<'a> {
    pub fn new(path: &'a Path, text: &'a str, encoding: Encoding) -> Self {
        let folder = path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        Self {
            file: SpecFile { path, text },
            folder,
            encoding,
        }
    }

    pub fn fault<T>(&self, at: &Spanned<T>, message: &str) -> Error {
        self.file.error(at.span(), message, None)
    }

    pub fn quantity<T>(
        &self,
        value: &Option<Spanned<Value>>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let Some(value) = value else { return Ok(None) };
        let written = value
            .get_ref()
            .as_str()
            .or(self.file.text.get(value.span()))
            .unwrap_or_default();
        parse(written)
            .map(Some)
            .map_err(|cause| self.fault(value, &cause))
    }

    pub fn number(
        &self,
        value: &Option<Spanned<u32>>,
        range: std::ops::RangeInclusive<u32>,
    ) -> Result<Option<u32>> {
        match value {
            Some(value) if !range.contains(value.get_ref()) => Err(self.fault(
                value,
                &format!("write a number from {} to {}", range.start(), range.end()),
            )),
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        }
    }

    pub fn path<T>(&self, name: &str, at: &Spanned<T>) -> Result<PathBuf> {
        let path = self.folder.join(name.replace('\\', "/"));
        if name.is_empty() || !path.exists() {
            let message = format!("{} does not exist", path.display());
            return Err(self.file.error(
                at.span(),
                &message,
                Some("paths are relative to this file"),
            ));
        }
        Ok(path)
    }

    pub fn words<T>(&self, arguments: &Arguments, at: &Spanned<T>) -> Result<Vec<String>> {
        let word = |argument: &Argument| match argument {
            Argument::Text(text) => text.clone(),
            Argument::Number(number) => number.to_string(),
        };
        let words: Vec<String> = match arguments {
            Arguments::List(list) => list.iter().map(word).collect(),
            Arguments::Line(line) => shlex::split(line)
                .ok_or_else(|| self.fault(at, "its arguments have an open quote"))?,
        };
        match words.iter().any(|word| word.contains('\0')) {
            true => Err(self.fault(at, "an argument cannot hold a NUL")),
            false => Ok(words),
        }
    }

    /// The problem's format, with a group's constraints added.
    pub fn format(&self, spec: &Spec, added: &[Text]) -> Result<Option<Format>> {
        let constraints: Vec<&Text> = spec.input.constraints.iter().chain(added).collect();
        let Some(layout) = &spec.input.layout else {
            return constraints.first().map_or(Ok(None), |first| {
                Err(self.fault(first, "constraints need a `layout` under [input]"))
            });
        };
        let texts: Vec<&str> = constraints
            .iter()
            .map(|constraint| constraint.get_ref().as_str())
            .collect();
        Format::parse(layout.get_ref(), &texts)
            .map(Some)
            .map_err(|error| {
                let string = match error.origin {
                    FormatPart::Constraint(index) => {
                        constraints.get(index).copied().unwrap_or(layout)
                    }
                    FormatPart::Layout => layout,
                };
                self.file.error(
                    self.file.inside(string, error.span),
                    &error.message,
                    error.help.as_deref(),
                )
            })
    }
}
