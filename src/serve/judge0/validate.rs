//! From a request's parameters to a submission, or to the faults of each field.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value};

use super::bytes::{Bytes, from_base64};
use super::dialect::{Dialect, Kind};
use super::settings::{NOT_OFFERED, Setting, Settings};
use super::submission::Submission;
use super::words;
use crate::engine::Files;

const LONGEST_LINE: usize = 512;
const BLANK: &str = "can't be blank";

/// Messages by field.
pub type Faults = BTreeMap<&'static str, Vec<String>>;

/// What a server offers.
pub struct Offer<'a> {
    pub has_language: &'a dyn Fn(&'static Dialect) -> bool,
    pub allows_callback: &'a dyn Fn(&str) -> bool,
}

pub fn submission(
    parameters: Map<String, Value>,
    is_base64: bool,
    offer: &Offer,
) -> Result<Submission, Faults> {
    let mut form = Form {
        parameters,
        faults: Faults::new(),
    };
    let language = form.language(offer);
    let submission = Submission {
        language_id: language.map_or(0, |(id, _)| id),
        source_code: form.bytes("source_code", is_base64),
        stdin: form.bytes("stdin", is_base64),
        expected_output: form.bytes("expected_output", is_base64),
        compiler_options: form.line("compiler_options"),
        command_line_arguments: form.line("command_line_arguments"),
        additional_files: form.bytes("additional_files", true),
        callback_url: form
            .text("callback_url")
            .filter(|url| !url.trim().is_empty()),
        settings: Settings {
            redirect_stderr_to_stdout: form.switch("redirect_stderr_to_stdout"),
            ..Settings::new(|setting| form.setting(setting))
        },
    };
    for (name, reason) in NOT_OFFERED {
        if form.switch(name) {
            form.refuse(name, reason);
        }
    }
    if (submission.callback_url.as_deref()).is_some_and(|url| !(offer.allows_callback)(url)) {
        form.refuse(
            "callback_url",
            "is not among the addresses that the server's --allow-callback names",
        );
    }
    form.check_program(&submission, language.map(|(_, dialect)| dialect));
    match form.faults.is_empty() {
        true => Ok(submission),
        false => Err(form.faults),
    }
}

/// Each reader notes what is wrong with its field, and then answers as if the field were absent.
struct Form {
    parameters: Map<String, Value>,
    faults: Faults,
}

impl Form {
    /// A field's first fault explains the others.
    fn refuse(&mut self, name: &'static str, message: impl Into<String>) {
        self.faults
            .entry(name)
            .or_insert_with(|| vec![message.into()]);
    }

    fn take(&mut self, name: &str) -> Value {
        self.parameters.remove(name).unwrap_or_default()
    }

    fn text(&mut self, name: &'static str) -> Option<String> {
        match self.take(name) {
            Value::String(text) => return Some(text),
            Value::Number(number) => return Some(number.to_string()),
            Value::Null => {}
            _ => self.refuse(name, "must be text"),
        }
        None
    }

    fn bytes(&mut self, name: &'static str, is_base64: bool) -> Option<Bytes> {
        let text = self.text(name)?;
        Some(Bytes(if is_base64 {
            from_base64(&text)
        } else {
            text.into()
        }))
    }

    fn line(&mut self, name: &'static str) -> Option<String> {
        let line = self.text(name)?;
        if line.chars().count() > LONGEST_LINE {
            self.refuse(
                name,
                format!("is too long (maximum is {LONGEST_LINE} characters)"),
            );
        } else if line.contains('\0') {
            self.refuse(name, "cannot hold a NUL character");
        } else if words::split(&line, &Files::new()).is_none() {
            self.refuse(name, "has a quote that is not closed");
        }
        Some(line)
    }

    fn number(&mut self, name: &'static str) -> Option<f64> {
        let number = match self.take(name) {
            Value::Null => return None,
            Value::String(text) if text.trim().is_empty() => return None,
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_f64(),
        };
        let number = number.filter(|number: &f64| number.is_finite());
        if number.is_none() {
            self.refuse(name, "is not a number");
        }
        number
    }

    fn setting(&mut self, setting: &Setting) -> f64 {
        let Setting {
            name, least, most, ..
        } = *setting;
        match self.number(name) {
            Some(number) if number < least => {
                self.refuse(name, format!("must be greater than or equal to {least}"))
            }
            Some(number) if number > most => {
                self.refuse(name, format!("must be less than or equal to {most}"))
            }
            Some(number) if setting.is_whole && number > 0.0 && number < 1.0 => {
                self.refuse(name, "must be 0 or at least 1")
            }
            Some(number) => return number.abs(),
            None => {}
        }
        setting.default
    }

    fn switch(&mut self, name: &'static str) -> bool {
        let word = match self.take(name) {
            Value::String(word) => word.to_lowercase(),
            other => other.to_string(),
        };
        let is_on = ["true", "t", "on", "1"].contains(&&*word);
        if !is_on && !["false", "f", "off", "0", "null", ""].contains(&&*word) {
            self.refuse(name, "must be true or false");
        }
        is_on
    }

    fn language(&mut self, offer: &Offer) -> Option<(u32, &'static Dialect)> {
        const NAME: &str = "language_id";
        let Some(id) = self.number(NAME) else {
            self.refuse(NAME, BLANK);
            return None;
        };
        match Dialect::with_id(id as u32).filter(|_| id.fract() == 0.0) {
            Some(dialect) if (offer.has_language)(dialect) => return Some((id as u32, dialect)),
            Some(dialect) => self.refuse(
                NAME,
                format!(
                    "language with id {id} is {}, which is not installed here",
                    dialect.name
                ),
            ),
            None => self.refuse(NAME, format!("language with id {id} doesn't exist")),
        }
        None
    }

    /// Whether the source, the options and the zip suit the language.
    fn check_program(&mut self, submission: &Submission, dialect: Option<&Dialect>) {
        let is_project = dialect.is_some_and(|it| it.kind == Kind::Project);
        let source = submission.source_code.as_deref().unwrap_or_default();
        match (source.trim_ascii().is_empty(), is_project) {
            (true, false) => self.refuse("source_code", BLANK),
            (false, true) => self.refuse("source_code", "must be blank"),
            _ => {}
        }
        let Some(dialect) = dialect else { return };
        if dialect.kind != Kind::Compiled && !submission.options().is_empty() {
            self.refuse(
                "compiler_options",
                "can be given only to a compiled language",
            );
        }
        if submission.zip().is_empty() {
            if is_project {
                self.refuse("additional_files", BLANK);
            }
            return;
        }
        match submission.files(dialect) {
            Err(fault) => self.refuse("additional_files", fault),
            Ok(files) if !files.contains_key(Path::new(&dialect.source_file)) && is_project => {
                self.refuse(
                    "additional_files",
                    "must hold a script named `run`, in no folder",
                );
            }
            Ok(_) => {}
        }
    }
}
