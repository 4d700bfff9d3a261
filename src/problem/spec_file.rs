//! The text of a `problem.toml` or an `assignment.toml`, and errors that point into it.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;

use super::spec::{Spec, Text};
use crate::error::{Error, Result};
use crate::text;

pub struct SpecFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl SpecFile<'_> {
    pub fn parse(&self) -> Result<Spec> {
        // A newer format may have keys that this one would only call unknown.
        let format = self
            .text
            .parse::<toml::Table>()
            .ok()
            .and_then(|table| table.get("format")?.as_integer());
        if let Some(format @ 2..) = format {
            let path = self.path.display();
            return Err(Error::usage(format!(
                "{path} has format = {format}, and this hideseek reads 1; upgrade it"
            )));
        }
        self.parse_as()
    }

    pub fn parse_as<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text).map_err(|error| {
            let message = error.message();
            let mut quoted = message.split('`').skip(1).step_by(2);
            let span = error.span().unwrap_or(0..0);
            let line = self.text.get(..span.start).and_then(|before| {
                self.text[before.rfind('\n').map_or(0, |at| at + 1)..]
                    .lines()
                    .next()
            });
            let help = if message.starts_with("unknown") {
                quoted
                    .next()
                    .and_then(|word| text::nearest(word, quoted))
                    .map(|near| format!("did you mean `{near}`?"))
            } else if line.is_some_and(|line| line.contains(['“', '”', '‘', '’'])) {
                Some("use straight quotes".into())
            } else if line.is_some_and(|line| line.contains(['\u{a0}', '\u{3000}'])) {
                Some("this line has a no-break or wide space; use a plain one".into())
            } else if line.is_some_and(|line| line.starts_with("```")) {
                Some("remove the Markdown fence".into())
            } else if message.contains("escape") {
                Some("write text with backslashes in 'single quotes'".into())
            } else {
                None
            };
            self.error(
                span,
                &message.replace("unknown field", "unknown key"),
                help.as_deref(),
            )
        })
    }

    pub fn error(&self, span: Range<usize>, message: &str, help: Option<&str>) -> Error {
        let boundary = |at: usize| {
            (0..=at.min(self.text.len()))
                .rev()
                .find(|&at| self.text.is_char_boundary(at))
                .unwrap_or(0)
        };
        let span = boundary(span.start)..boundary(span.end.max(span.start));
        let path = self.path.to_string_lossy();
        let snippet = Snippet::source(self.text)
            .path(&*path)
            .annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR
            .primary_title(message)
            .element(snippet)
            .elements(help.map(|help| Level::HELP.message(help)));
        let rendered = Renderer::plain().render(&[report]);
        Error::usage(rendered.strip_prefix("error: ").unwrap_or(&rendered))
    }

    /// Where a part of a string's value is in the file; the whole string, if it has escapes.
    pub fn inside(&self, string: &Text, part: Range<usize>) -> Range<usize> {
        let whole = string.span();
        match self
            .text
            .get(whole.clone())
            .and_then(|written| written.find(string.get_ref()))
        {
            Some(at) => whole.start + at + part.start..whole.start + at + part.end,
            None => whole,
        }
    }
}
