//! The variants of the contents of an input: styles of graphs, strings and arrays, and single branches.

use crate::input::arithmetic::Value;
use crate::input::generate::style::{
    GraphStyle, MAX, MIN, SpecialValue, Style, TextStyle, ValueStyle,
};
use crate::input::ids::{ROOT, VarId};
use crate::input::model::{Model, Node};

/// A name, a style, and perhaps a variable to fix.
type Variant = (String, Style, Option<(VarId, Value)>);

/// The looks that the contents of this layout can have.
pub fn content_variants(model: &Model) -> Vec<Variant> {
    let plain = |values| Style::plain(model, MAX, values);
    let mut variants = Vec::new();
    let mut add = |name: &str, style| variants.push((name.to_owned(), style, None));
    if !model.graphs.is_empty() {
        use GraphStyle::{Binary, Caterpillar, Deep, Disconnected, Multi, Ordered, Path, Star};
        let mut styles = vec![
            ("path", Path),
            ("star", Star),
            ("caterpillar", Caterpillar),
            ("binary", Binary),
        ];
        styles.extend([
            ("deep", Deep),
            (
                "ordered-path",
                Ordered {
                    mirrored: false,
                    swapped: false,
                },
            ),
        ]);
        if model
            .graphs
            .iter()
            .any(|graph| graph.tree.or(graph.connected).is_none())
        {
            styles.push(("disconnected", Disconnected));
        }
        if model
            .graphs
            .iter()
            .any(|graph| graph.tree.or(graph.simple).is_none())
        {
            styles.push(("multi-edges", Multi));
        }
        styles.into_iter().for_each(|(name, graph)| {
            add(
                name,
                Style {
                    graph,
                    ..plain(ValueStyle::Uniform)
                },
            )
        });
    }
    if model.vars.iter().any(|var| var.is_text() && var.sizing) {
        use TextStyle::{Alternating, FirstLetter, Palindrome, Periodic, Sparse, TwoLetters};
        let styles = [
            ("one-letter", FirstLetter),
            ("two-letters", TwoLetters),
            ("alternating-letters", Alternating),
            ("periodic", Periodic),
            ("palindrome", Palindrome),
            ("mostly-one-letter", Sparse),
        ];
        styles.into_iter().for_each(|(name, text)| {
            add(
                name,
                Style {
                    text,
                    ..plain(ValueStyle::Uniform)
                },
            )
        });
    }
    let is_element = |&var: &VarId| {
        let var = &model.vars[var];
        var.is_number() && !var.sizing && var.scope != ROOT && var.hints.edge.is_none()
    };
    let elements: Vec<_> = (0..model.vars.len()).filter(is_element).collect();
    // The ends of a range, as in `l <= r`. A pattern in them would only make every query trivial.
    let ends = elements.iter().flat_map(|&second| {
        let lower = model.vars[second]
            .hints
            .varying
            .iter()
            .filter(|limit| !limit.upper && !limit.expr.is_positional());
        lower
            .flat_map(|limit| limit.expr.vars())
            .filter(|first| elements.contains(first))
            .map(move |first| [first, second])
    });
    let ranges: Vec<_> = ends.filter(|[first, second]| first < second).collect();
    let has_values = elements
        .iter()
        .any(|var| !ranges.as_flattened().contains(var));
    let with_ends = |values, ends: [ValueStyle; 2]| {
        let mut style = plain(values);
        ranges.iter().for_each(|&[first, second]| {
            [style.value_styles[first], style.value_styles[second]] = ends
        });
        style
    };
    if !ranges.is_empty() {
        add("wide", with_ends(ValueStyle::Uniform, [MIN, MAX]));
        add(
            "narrow",
            with_ends(ValueStyle::Uniform, [ValueStyle::Uniform, MIN]),
        );
        if has_values {
            add("wide-all-max", with_ends(MAX, [MIN, MAX]));
        }
    }
    if !elements.is_empty() {
        let mut value_styles = vec![
            ("equal", ValueStyle::Equal),
            ("sorted", ValueStyle::Ascending),
            ("reversed", ValueStyle::Descending),
        ];
        value_styles.extend([
            ("alternating", ValueStyle::Alternating),
            ("few-distinct", ValueStyle::Few),
            ("mixed-magnitudes", ValueStyle::Log),
        ]);
        if elements
            .iter()
            .any(|&var| model.vars[var].range.lo < 0 && model.vars[var].range.hi >= 0)
        {
            value_styles.push(("all-zero", ValueStyle::At(SpecialValue::Zero, 0)));
        }
        for (name, value_style) in value_styles {
            add(
                name,
                with_ends(
                    value_style,
                    [
                        if has_values {
                            ValueStyle::Uniform
                        } else {
                            value_style
                        },
                        ValueStyle::Uniform,
                    ],
                ),
            );
        }
    }
    let mut kinds = Vec::new();
    branches(&model.body, &mut kinds);
    let at = variants.len().min(4);
    variants.splice(
        at..at,
        kinds
            .into_iter()
            .take(8)
            .map(|(name, goal)| (name, plain(ValueStyle::Uniform), Some(goal))),
    );
    variants
}

/// Each branch of each `oneof`, named by its first literal or else its position.
fn branches(nodes: &[Node], found: &mut Vec<(String, (VarId, Value))>) {
    for node in nodes {
        match node {
            Node::Loop(_, body) => branches(body, found),
            Node::OneOf(choice, lines) => {
                found.extend(lines.iter().zip(0..).map(|(line, branch)| {
                    let name = match line {
                        Node::Line(items) => match &items[0] {
                            Node::Literal(word)
                                if word.len() <= 16
                                    && word.iter().all(u8::is_ascii_alphanumeric) =>
                            {
                                Some(format!("only-{}", word.escape_ascii()))
                            }
                            _ => None,
                        },
                        _ => None,
                    };
                    (
                        name.unwrap_or_else(|| format!("only-branch-{}", branch + 1)),
                        (*choice, branch),
                    )
                }))
            }
            _ => {}
        }
    }
}
