//! An element of `problem.xml`, with the place to name in a complaint about it.

use std::path::Path;

use roxmltree::{Document, Node};

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Element<'a> {
    file: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    pub fn root(file: &'a Path, document: &'a Document<'a>) -> Self {
        Self {
            file,
            node: document.root_element(),
        }
    }

    pub fn fault(self, message: impl Into<String>) -> Error {
        let line = self
            .node
            .document()
            .text_pos_at(self.node.range().start)
            .row;
        Error::usage(message).within(format_args!("{}:{line}", self.file.display()))
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node
            .children()
            .filter(Node::is_element)
            .map(move |node| Self { node, ..self })
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            parents
                .into_iter()
                .flat_map(Self::children)
                .filter(|child| child.name() == name)
                .collect()
        })
    }

    pub fn child(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    /// An empty attribute counts as missing.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        self.attribute(name)
            .ok_or_else(|| self.fault(format!("<{}> needs `{name}`", self.name())))
    }

    pub fn is_set(self, name: &str) -> bool {
        self.attribute(name) == Some("true")
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn whole_number(self) -> Result<usize> {
        self.text()
            .parse()
            .map_err(|_| self.fault(format!("<{}> needs a whole number", self.name())))
    }

    pub fn points(self) -> Result<Option<f64>> {
        let parse = |text: &str| {
            let points = text
                .parse()
                .ok()
                .filter(|points| (0.0..=1e9).contains(points));
            points.ok_or_else(|| self.fault(format!("`{text}` is not a number of points")))
        };
        self.attribute("points").map(parse).transpose()
    }
}
