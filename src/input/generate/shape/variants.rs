//! The variants of the contents of an input: styles of graphs, strings and arrays, and single
//! branches.

use std::collections::BTreeSet;

use crate::input::arithmetic::Value;
use crate::input::draw::{GraphStyle, MAX, MIN, SpecialValue, Style, TextStyle, ValueStyle};
use crate::input::ids::{ROOT, VarId};
use crate::input::model::{Model, Node};
use crate::input::roles::is_grid_row;
use crate::input::words;

/// `Variant` is one way to fill an input, which is tried at a small size and at the largest.
pub struct Variant {
    pub name: String,
    pub style: Style,
    /// If this is set, it holds the hidden variable of a `oneof` and the only branch that it may
    /// take.
    pub branch: Option<(VarId, Value)>,
    /// This is set if another shape or a killer does at full size all that this one would.
    pub is_redundant: bool,
}

impl Variant {
    fn new(name: &str, style: Style) -> Self {
        Self {
            name: name.to_owned(),
            style,
            branch: None,
            is_redundant: false,
        }
    }

    fn redundant_if(self, is_redundant: bool) -> Self {
        Self {
            is_redundant,
            ..self
        }
    }
}

/// Lists the variants that apply to a layout. The order matters, since later ones may be cut off.
pub fn content_variants(model: &Model) -> Vec<Variant> {
    let mut variants = graph_variants(model);
    variants.extend(word_variants(model));
    variants.extend(text_variants(model));
    variants.extend(array_variants(model));
    let early = variants.len().min(4);
    variants.splice(early..early, branch_variants(model));
    variants
}

fn uniform_style(model: &Model) -> Style {
    Style::plain(model, MAX, ValueStyle::Uniform)
}

fn graph_variants(model: &Model) -> Vec<Variant> {
    use GraphStyle::{Binary, Caterpillar, Deep, Disconnected, Multi, Ordered, Path, Star};
    let graphs = &model.graphs;
    if graphs.is_empty() {
        return Vec::new();
    }
    let ordered = Ordered {
        mirrored: false,
        swapped: false,
    };
    let mut styles = vec![
        ("path", Path),
        ("star", Star),
        ("caterpillar", Caterpillar),
        ("binary", Binary),
        ("deep", Deep),
        ("ordered-path", ordered),
    ];
    if graphs.iter().any(|graph| !graph.traits.connected) {
        styles.push(("disconnected", Disconnected));
    }
    if graphs.iter().any(|graph| !graph.traits.simple) {
        let two_way = graphs.iter().all(|graph| graph.traits.digraph);
        styles.push((if two_way { "two-way" } else { "multi-edges" }, Multi));
    }
    let variant = |(name, graph)| {
        Variant::new(
            name,
            Style {
                graph,
                ..uniform_style(model)
            },
        )
        .redundant_if(matches!(graph, Deep | Caterpillar))
    };
    styles.into_iter().map(variant).collect()
}

fn word_variants(model: &Model) -> Vec<Variant> {
    let names: BTreeSet<_> = words::stated(model)
        .flat_map(|(word, _)| word.shapes())
        .collect();
    let variant = |name| {
        let word_shape = Some(name);
        Variant::new(
            name,
            Style {
                word_shape,
                ..uniform_style(model)
            },
        )
    };
    names.into_iter().map(variant).collect()
}

fn text_variants(model: &Model) -> Vec<Variant> {
    use TextStyle::{Alternating, FirstLetter, Palindrome, Periodic, Sparse, TwoLetters};
    if !model.vars.iter().any(|var| var.is_text() && var.sizing) {
        return Vec::new();
    }
    // The patterns within one string mean little in a grid, which has killers of its own.
    let mut texts = (0..model.vars.len()).filter(|&var| model.vars[var].is_text());
    let is_grid = texts.all(|var| is_grid_row(model, var));
    let styles = [
        ("one-letter", FirstLetter),
        ("two-letters", TwoLetters),
        ("alternating-letters", Alternating),
        ("periodic", Periodic),
        ("palindrome", Palindrome),
        ("mostly-one-letter", Sparse),
    ];
    let variant = |(name, text)| {
        Variant::new(
            name,
            Style {
                text,
                ..uniform_style(model)
            },
        )
        .redundant_if(is_grid && text != Alternating)
    };
    styles.into_iter().map(variant).collect()
}

fn array_variants(model: &Model) -> Vec<Variant> {
    use ValueStyle::{Alternating, Ascending, At, Descending, Equal, Few, Log, Uniform};
    let is_element = |&id: &VarId| {
        let var = &model.vars[id];
        var.is_number() && !var.sizing && var.scope != ROOT && model.edge_end(id).is_none()
    };
    let elements: Vec<_> = (0..model.vars.len()).filter(is_element).collect();
    if elements.is_empty() {
        return Vec::new();
    }
    let ranges = range_ends(model, &elements);
    let has_other_values = elements
        .iter()
        .any(|var| !ranges.as_flattened().contains(var));
    let variant = |name, values, ends: [ValueStyle; 2]| {
        let mut style = Style::plain(model, MAX, values);
        for &[left, right] in &ranges {
            [style.value_styles[left], style.value_styles[right]] = ends;
        }
        Variant::new(name, style)
    };

    let mut variants = Vec::new();
    if !ranges.is_empty() {
        variants.push(variant("wide", Uniform, [MIN, MAX]).redundant_if(has_other_values));
        variants.push(variant("narrow", Uniform, [Uniform, MIN]).redundant_if(true));
        if has_other_values {
            variants.push(variant("wide-all-max", MAX, [MIN, MAX]));
        }
    }
    let mut patterns = vec![
        ("equal", Equal),
        ("sorted", Ascending),
        ("reversed", Descending),
        ("alternating", Alternating),
        ("few-distinct", Few),
        ("mixed-magnitudes", Log),
    ];
    let is_signed = |&var: &VarId| model.vars[var].range.lo < 0 && model.vars[var].range.hi >= 0;
    if elements.iter().any(is_signed) {
        patterns.push(("all-zero", At(SpecialValue::Zero, 0)));
    }
    for (name, pattern) in patterns {
        // A pattern in both ends of a range would make every query trivial.
        let left_end = if has_other_values { Uniform } else { pattern };
        let variant = variant(name, pattern, [left_end, Uniform]);
        variants.push(variant.redundant_if(matches!(pattern, Equal | Few | Log)));
    }
    variants
}

/// Finds the pairs of `elements` that are the two ends of a range, as in `l <= r`.
fn range_ends(model: &Model, elements: &[VarId]) -> Vec<[VarId; 2]> {
    let mut pairs = Vec::new();
    for &right in elements {
        let limits = model.vars[right].hints.varying.iter();
        let lower_limits = limits.filter(|limit| !limit.upper && !limit.expr.is_positional());
        for left in lower_limits.flat_map(|limit| limit.expr.vars()) {
            if left < right && elements.contains(&left) {
                pairs.push([left, right]);
            }
        }
    }
    pairs
}

/// Makes variants in which a `oneof` always takes the same branch.
fn branch_variants(model: &Model) -> Vec<Variant> {
    const MOST: usize = 8;
    let mut variants = Vec::new();
    add_branches(model, &model.body, &mut variants);
    variants.truncate(MOST);
    variants
}

fn add_branches(model: &Model, nodes: &[Node], variants: &mut Vec<Variant>) {
    for node in nodes {
        match node {
            Node::Loop(_, body) => add_branches(model, body, variants),
            Node::OneOf(choice, lines) => {
                for (line, branch) in lines.iter().zip(0..) {
                    variants.push(Variant {
                        name: branch_name(line, branch),
                        style: uniform_style(model),
                        branch: Some((*choice, branch)),
                        is_redundant: false,
                    });
                }
            }
            _ => {}
        }
    }
}

/// Names a branch by its first literal if that suits a file name, and otherwise by its position.
fn branch_name(line: &Node, branch: Value) -> String {
    if let Node::Line(items) = line
        && let Node::Literal(word) = &items[0]
        && word.len() <= 16
        && word.iter().all(u8::is_ascii_alphanumeric)
    {
        return format!("only-{}", word.escape_ascii());
    }
    format!("only-branch-{}", branch + 1)
}
