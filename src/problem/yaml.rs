//! YAML within limits. Scalars stay text, so that `1e-6` and `007` reach a validator as written.
//!
//! `yaml-rust2` parses the text, but the tree is built here. A ready-made loader would turn scalars
//! into numbers, drop the lines that errors point to, and expand aliases without our limits.

mod node;
mod reader;

use std::path::Path;
use std::time::Duration;

pub use self::node::Node;
use self::node::Value;
use super::listed::unsupported;
use crate::error::{Error, Result};
use crate::event::Events;
use crate::text;
use crate::units::{ByteSize, parse_duration};

pub const MOST_BYTES: ByteSize = ByteSize::mib(1);

/// Whether the file has one of these keys. If it is not valid, loading it will say why, so a line that
/// starts with a key is enough.
pub fn may_have_any(path: &Path, keys: &str) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(text) = text::read(path, MOST_BYTES) else {
        return true;
    };
    let root = Node::parse(path, &text);
    keys.split_whitespace().any(|key| match &root {
        Ok(root) => root.get(key).is_some(),
        Err(_) => text.lines().any(|line| line.split(':').next() == Some(key)),
    })
}

impl Node {
    /// The keys of a file. A missing file has none.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(
            path,
            &if path.is_file() {
                text::read(path, MOST_BYTES)?
            } else {
                String::new()
            },
        )
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let root = reader::document(path, text)?.unwrap_or(Self {
            file: path.into(),
            line: 1,
            quoted: false,
            value: Value::Null,
        });
        root.entries()?;
        Ok(root)
    }

    pub fn fault(&self, message: impl Into<String>) -> Error {
        Error::usage(message).within(format_args!("{}:{}", self.file.display(), self.line))
    }

    pub fn warn(&self, events: &Events, message: impl Into<String>) {
        events.warn(self.fault(message).message);
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn entries(&self) -> Result<&[(String, Node)]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.fault("expected `key: value` lines here")),
        }
    }

    /// A key without a value counts as missing.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(entries) = &self.value else {
            return None;
        };
        let (_, node) = entries.iter().find(|(name, _)| name == key)?;
        (!matches!(node.value, Value::Null)).then_some(node)
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.fault("expected a single value here")),
        }
    }

    pub fn number(&self) -> Result<f64> {
        let text = self.text()?;
        let number = text
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() <= 1e100);
        number.ok_or_else(|| {
            self.fault(format!(
                "`{text}` is not a number; write one without a unit, like 2 or 0.5"
            ))
        })
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_quoted(&self) -> bool {
        self.quoted
    }

    pub fn items(&self) -> Result<&[Node]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.fault("expected a list here")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.fault("expected true or false here")),
        }
    }

    pub fn count(&self) -> Result<usize> {
        let count = self.text()?.trim().parse::<u16>().map(usize::from);
        count.map_err(|_| self.fault(format!("expected a whole number up to {} here", u16::MAX)))
    }

    pub fn points(&self) -> Result<f64> {
        let points = Some(self.number()?).filter(|points| (0.0..=1e9).contains(points));
        points.ok_or_else(|| self.fault("expected from 0 to 1000000000 points here"))
    }

    /// A time, in which a bare number has this unit.
    pub fn duration(&self, unit: &str) -> Result<Duration> {
        let mut text = self.with_unit(unit)?;
        // Hydro reads `500m` as milliseconds, and no judge has a limit in minutes.
        if text.ends_with(['m', 'M']) {
            text.push('s');
        }
        parse_duration(&text).map_err(|message| self.fault(message))
    }

    /// A size, in which a bare number has this unit.
    pub fn size(&self, unit: &str) -> Result<ByteSize> {
        self.with_unit(unit)?
            .parse()
            .map_err(|message: String| self.fault(message))
    }

    fn with_unit(&self, unit: &str) -> Result<String> {
        let text = self.text()?.trim();
        Ok(if text.ends_with(char::is_alphabetic) {
            text.into()
        } else {
            format!("{text}{unit}")
        })
    }

    /// Refuses a key that has a value and is not among the words of `known`. A word may end in `*`.
    pub fn refuse_other_keys(&self, known: &[&str]) -> Result<()> {
        let words = || known.iter().flat_map(|words| words.split_whitespace());
        for (key, node) in self.entries()? {
            let fits = |word: &str| {
                word.strip_suffix('*')
                    .map_or(word == key, |start| key.starts_with(start))
            };
            let is_empty = node.value == Value::Null || node.items().is_ok_and(<[Node]>::is_empty);
            if !is_empty && !words().any(fits) {
                let message = unsupported(&format!("the key `{key}`"));
                return Err(node.fault(format!("{message}; remove it if it does not matter")));
            }
        }
        Ok(())
    }

    /// The items of a list, or the words of a single value.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::List(items) => items
                .iter()
                .map(|item| item.text().map(String::from))
                .collect(),
            Value::Null => Ok(Vec::new()),
            _ => Ok(self.text()?.split_whitespace().map(String::from).collect()),
        }
    }

    /// The meaning of one of a few words.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        choices
            .iter()
            .find(|(word, _)| *word == text)
            .map(|(_, meaning)| *meaning)
            .ok_or_else(|| {
                let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
                self.fault(format!(
                    "`{text}` is not known here; write one of {}",
                    words.join(", ")
                ))
            })
    }

    /// Warns of every key that is not among the words of `known`.
    pub fn check_keys(&self, known: &str, events: &Events) -> Result<()> {
        for (key, node) in self.entries()? {
            if !known.split_whitespace().any(|word| word == key) {
                let guess = text::nearest(key, known.split_whitespace())
                    .map(|word| format!("; did you mean `{word}`?"));
                node.warn(
                    events,
                    format!(
                        "the unknown key `{key}` is ignored{}",
                        guess.unwrap_or_default()
                    ),
                );
            }
        }
        Ok(())
    }
}
