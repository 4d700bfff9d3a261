//! Builds nodes from the parser's events, and stops at the limits.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::str::Chars;
use std::sync::Arc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::node::{Node, Value};
use crate::error::{Error, Result};

const MOST_DEPTH: usize = 32;
/// With every alias written out.
const MOST_VALUES: usize = 100_000;

/// The first document of a text, if it has one.
pub fn document(path: &Path, text: &str) -> Result<Option<Node>> {
    Reader {
        parser: Parser::new_from_str(text),
        file: path.into(),
        anchors: HashMap::new(),
        values: 0,
    }
    .node(0)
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
        let mut node = Node {
            file: Arc::clone(&self.file),
            line: mark.line(),
            quoted: false,
            value: Value::Null,
        };
        if depth > MOST_DEPTH {
            return Err(node.fault(format!(
                "values nest more than {MOST_DEPTH} levels deep; flatten them"
            )));
        }
        let before = self.values;
        let anchor;
        (node.value, anchor) = match event {
            Event::StreamStart | Event::DocumentStart => return self.node(depth),
            Event::Scalar(text, style, anchor, _) => {
                // Long text counts for more, since each use of it is copied.
                self.values += text.len() / 64;
                node.quoted = style != TScalarStyle::Plain;
                let null =
                    style == TScalarStyle::Plain && matches!(text.as_str(), "" | "~" | "null");
                (
                    if null {
                        Value::Null
                    } else {
                        Value::Text(text.into())
                    },
                    anchor,
                )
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
            self.anchors
                .insert(anchor, (node.value.clone(), self.values - before));
        }
        Ok(Some(node))
    }

    fn map(&mut self, depth: usize) -> Result<Value> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        while let Some(key) = self.node(depth)? {
            let mut value = self
                .node(depth)?
                .ok_or_else(|| key.fault("this key needs a value"))?;
            value.line = key.line;
            match key.text()? {
                "<<" => merged.extend_from_slice(value.entries()?),
                name if seen.insert(name.to_owned()) => entries.push((name.to_owned(), value)),
                name => return Err(key.fault(format!("the key `{name}` is given twice; keep one"))),
            }
        }
        entries.extend(
            merged
                .into_iter()
                .filter(|(name, _)| seen.insert(name.clone())),
        );
        Ok(Value::Map(entries.into()))
    }
}
