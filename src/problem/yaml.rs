//! YAML within limits. Scalars stay text, so that `1e-6` and `007` reach a validator as written.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::str::Chars;
use std::sync::Arc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::error::{Error, Result};
use crate::event::Events;
use crate::text;
use crate::units::ByteSize;

pub const MOST_BYTES: ByteSize = ByteSize::mib(1);
const MOST_DEPTH: usize = 32;
/// With every alias written out.
const MOST_VALUES: usize = 100_000;

/// A value, with the place to name in a complaint about it.
#[derive(Debug, Clone)]
pub struct Node {
    file: Arc<Path>,
    line: usize,
    value: Value,
}

#[derive(Debug, Clone)]
enum Value {
    Null,
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(String, Node)]>),
}

impl Node {
    /// The keys of a file. A missing file has none.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &if path.is_file() { text::read(path, MOST_BYTES)? } else { String::new() })
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let mut reader = Reader {
            parser: Parser::new_from_str(text),
            file: path.into(),
            anchors: HashMap::new(),
            values: 0,
        };
        let root = reader.node(0)?.unwrap_or(Self { file: path.into(), line: 1, value: Value::Null });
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
        let Value::Map(entries) = &self.value else { return None };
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
        let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e100);
        number.ok_or_else(|| {
            self.fault(format!("`{text}` is not a number; write one without a unit, like 2 or 0.5"))
        })
    }

    /// The items of a list, or the words of a single value.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::List(items) => items.iter().map(|item| item.text().map(String::from)).collect(),
            Value::Null => Ok(Vec::new()),
            _ => Ok(self.text()?.split_whitespace().map(String::from).collect()),
        }
    }

    /// The meaning of one of a few words.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        choices.iter().find(|(word, _)| *word == text).map(|(_, meaning)| *meaning).ok_or_else(|| {
            let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
            self.fault(format!("`{text}` is not known here; write one of {}", words.join(", ")))
        })
    }

    /// Warns of every key that is not among the words of `known`.
    pub fn check_keys(&self, known: &str, events: &Events) -> Result<()> {
        for (key, node) in self.entries()? {
            if !known.split_whitespace().any(|word| word == key) {
                let guess = text::nearest(key, known.split_whitespace())
                    .map(|word| format!("; did you mean `{word}`?"));
                node.warn(events, format!("the unknown key `{key}` is ignored{}", guess.unwrap_or_default()));
            }
        }
        Ok(())
    }
}

struct Reader<'a> {
    parser: Parser<Chars<'a>>,
    file: Arc<Path>,
    /// Each anchored value, and how many values it stands for.
    anchors: HashMap<usize, (Value, usize)>,
    values: usize,
}

impl Reader<'_> {
    /// The next value, or `None` at the end of what holds it.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        let (event, mark) = self.parser.next_token().map_err(|cause| {
            let place = format!("{}:{}", self.file.display(), cause.marker().line());
            Error::usage(format!(
                "this is not valid YAML ({}); check the indentation and quotes",
                cause.info()
            ))
            .within(place)
        })?;
        let mut node = Node { file: Arc::clone(&self.file), line: mark.line(), value: Value::Null };
        if depth > MOST_DEPTH {
            return Err(node.fault(format!("values nest more than {MOST_DEPTH} levels deep; flatten them")));
        }
        let before = self.values;
        let anchor;
        (node.value, anchor) = match event {
            Event::StreamStart | Event::DocumentStart => return self.node(depth),
            Event::Scalar(text, style, anchor, _) => {
                // Long text counts for more, since each use of it is copied.
                self.values += text.len() / 64;
                let null = style == TScalarStyle::Plain && matches!(text.as_str(), "" | "~" | "null");
                (if null { Value::Null } else { Value::Text(text.into()) }, anchor)
            }
            Event::Alias(anchor) => {
                let (value, size) = self
                    .anchors
                    .get(&anchor)
                    .ok_or_else(|| node.fault("an alias refers to itself; write the value out"))?;
                self.values += size;
                (value.clone(), 0)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Value::List(items.collect::<Result<_>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (self.map(depth + 1)?, anchor),
            _ => return Ok(None),
        };
        self.values += 1;
        if self.values > MOST_VALUES {
            return Err(node.fault(format!(
                "the file holds more than {MOST_VALUES} values, aliases included; shorten it"
            )));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (node.value.clone(), self.values - before));
        }
        Ok(Some(node))
    }

    fn map(&mut self, depth: usize) -> Result<Value> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        while let Some(key) = self.node(depth)? {
            let mut value = self.node(depth)?.ok_or_else(|| key.fault("this key needs a value"))?;
            value.line = key.line;
            match key.text()? {
                "<<" => merged.extend_from_slice(value.entries()?),
                name if seen.insert(name.to_owned()) => entries.push((name.to_owned(), value)),
                name => return Err(key.fault(format!("the key `{name}` is given twice; keep one"))),
            }
        }
        entries.extend(merged.into_iter().filter(|(name, _)| seen.insert(name.clone())));
        Ok(Value::Map(entries.into()))
    }
}
