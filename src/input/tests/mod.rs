//! Tests of the input language, through `Format`.

mod building;
mod constraints;
mod cpp;
mod errors;
mod families;
mod generation;
mod golden;
mod histories;
mod infer;
mod killers;
mod number_theory;
mod pasted;
mod plain;
mod properties;
mod real_formats;
mod relations;
mod shrinking;
mod validation;
mod words;

use rand::SeedableRng;

use crate::input::{Format, Rng, Shape};

/// Parses a format in shorthand: `;` ends a line of the layout and separates the constraints.
#[track_caller]
fn format(layout: &str, constraints: &str) -> Format {
    try_format(layout, constraints)
        .unwrap_or_else(|error| panic!("{layout} | {constraints}: {error:?}"))
}

fn try_format(layout: &str, constraints: &str) -> Result<Format, crate::input::FormatError> {
    Format::parse(&layout.replace(';', "\n"), &split(constraints))
}

fn split(constraints: &str) -> Vec<&str> {
    constraints
        .split(';')
        .map(str::trim)
        .filter(|constraint| !constraint.is_empty())
        .collect()
}

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

fn text(input: &[u8]) -> &str {
    std::str::from_utf8(input).unwrap()
}

/// Each line's numbers.
fn rows(input: &[u8]) -> Vec<Vec<i64>> {
    let numbers = |line: &str| {
        line.split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect()
    };
    text(input).lines().map(numbers).collect()
}

#[track_caller]
fn edge(format: &Format, name: &str) -> Vec<u8> {
    let shapes = format.shapes();
    let names: Vec<_> = shapes.iter().map(|shape| shape.name()).collect();
    let shape = shapes.iter().find(|shape| shape.name() == name);
    let shape = shape.unwrap_or_else(|| panic!("no {name} in {names:?}"));
    format
        .edge(shape, &mut rng(1))
        .unwrap_or_else(|error| panic!("{name} was not made: {}", error.message))
}

fn degrees(edges: &[Vec<i64>]) -> Vec<usize> {
    let mut degrees = vec![
        0;
        edges
            .iter()
            .flatten()
            .max()
            .map_or(0, |&last| last as usize + 1)
    ];
    edges
        .iter()
        .flatten()
        .for_each(|&end| degrees[end as usize] += 1);
    degrees
}

impl Format {
    fn killers(&self) -> Vec<Shape> {
        self.shapes()
            .into_iter()
            .filter(|it| it.is_killer)
            .collect()
    }

    /// Returns the shapes that are no killers, from small to large.
    fn plain_shapes(&self) -> Vec<Shape> {
        let mut shapes = self.shapes();
        shapes.retain(|shape| !shape.is_killer);
        shapes.sort_by_key(|shape| shape.cells);
        shapes
    }

    #[track_caller]
    fn takes(&self, input: &str) -> &Self {
        assert_eq!(self.validate(input.as_bytes()), Ok(()), "{input:?}");
        self
    }

    #[track_caller]
    fn says(&self, input: &str, message: &str) -> &Self {
        let outcome = self
            .validate(input.as_bytes())
            .map_err(|violation| violation.to_string());
        assert_eq!(outcome, Err(message.to_owned()), "{input:?}");
        self
    }
}
