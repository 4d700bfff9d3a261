//! The variants of the contents of an input: styles of graphs, strings and arrays, and single
//! branches.

use std::collections::BTreeSet;

use super::family::Family::{self, Branches, Graphs, Letters, Ranges, Trees, Values, Words};
use crate::input::arithmetic::Value;
use crate::input::draw::{Amount, ChildOrder, GraphStyle, TreeShape};
use crate::input::draw::{MAX, MIN, SpecialValue, Style, TextStyle, ValueStyle};
use crate::input::ids::VarId;
use crate::input::model::{Model, Node};
use crate::input::roles::{Roles, is_grid_row};
use crate::input::words;

/// `Variant` is one way to fill an input, which is tried at a small size and at the largest.
pub struct Variant {
    pub family: Family,
    pub name: String,
    pub style: Style,
    /// If this is set, it holds the hidden variable of a `oneof` and the only branch that it may
    /// take.
    pub branch: Option<(VarId, Value)>,
    /// This is set if another shape does at full size all that this one would.
    pub is_redundant: bool,
}

impl Variant {
    fn new(family: Family, name: &str, style: Style) -> Self {
        Self {
            family,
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

/// Lists the variants that apply to a layout, the strongest of each family first.
pub fn content_variants(model: &Model, roles: &Roles) -> Vec<Variant> {
    let mut variants = graph_variants(model, roles);
    variants.extend(word_variants(model));
    variants.extend(text_variants(model));
    variants.extend(array_variants(model, roles));
    variants.extend(branch_variants(model));
    variants
}

fn uniform_style(model: &Model) -> Style {
    Style::plain(model, MAX, ValueStyle::Uniform)
}

fn graph_variants(model: &Model, roles: &Roles) -> Vec<Variant> {
    use Amount::{Exactly, Percent, SquareRoot};
    use ChildOrder::{LegsFirst, SpineFirst};
    use GraphStyle::{Deep, Disconnected, Multi, Ordered, Tree};
    let graphs = &model.graphs;
    if graphs.is_empty() {
        return Vec::new();
    }
    let ordered = Ordered {
        mirrored: false,
        swapped: false,
    };
    let broom = TreeShape {
        is_tufted: true,
        ..TreeShape::CATERPILLAR
    };
    let fork = TreeShape::new(Exactly(1), Percent(50), 1);
    let bushy = TreeShape::new(Percent(12), Exactly(7), 2);
    let mut styles = vec![
        ("caterpillar", Tree(TreeShape::CATERPILLAR)),
        ("star", Tree(TreeShape::STAR)),
        ("ordered-path", ordered),
        ("fork", Tree(fork.in_order(SpineFirst))),
        ("binary", Tree(TreeShape::BINARY)),
        ("bushy", Tree(bushy.in_order(LegsFirst))),
        ("path", Tree(TreeShape::PATH)),
        ("tuft", Tree(broom)),
        ("comb", Tree(TreeShape::new(SquareRoot, SquareRoot, 1))),
        (
            "ordered-caterpillar",
            Tree(TreeShape::CATERPILLAR.in_order(SpineFirst)),
        ),
        ("spider", Tree(TreeShape::new(Exactly(1), SquareRoot, 1))),
        ("deep", Deep),
    ];
    if graphs.iter().any(|graph| !graph.traits.simple) {
        let two_way = graphs.iter().all(|graph| graph.traits.digraph);
        styles.insert(2, (if two_way { "two-way" } else { "multi-edges" }, Multi));
    }
    if graphs.iter().any(|graph| !graph.traits.connected) {
        styles.insert(2, ("disconnected", Disconnected));
    }
    let family = if roles.tree.is_some() { Trees } else { Graphs };
    let variant = |(name, graph)| {
        let style = Style {
            graph,
            ..uniform_style(model)
        };
        Variant::new(family, name, style)
    };
    styles.into_iter().map(variant).collect()
}

fn word_variants(model: &Model) -> Vec<Variant> {
    let names: BTreeSet<_> = words::stated(model)
        .flat_map(|(word, _)| word.shapes())
        .collect();
    let variant = |name| {
        let style = Style {
            word_shape: Some(name),
            ..uniform_style(model)
        };
        Variant::new(Words, name, style)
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
        let style = Style {
            text,
            ..uniform_style(model)
        };
        let is_plain = matches!(text, FirstLetter | Periodic | Palindrome);
        Variant::new(Letters, name, style).redundant_if(is_grid && is_plain)
    };
    styles.into_iter().map(variant).collect()
}

fn array_variants(model: &Model, roles: &Roles) -> Vec<Variant> {
    use ValueStyle::{Alternating, Ascending, At, Close, Descending, Equal, Few};
    use ValueStyle::{Log, Scaled, Uniform};
    let Roles {
        elements, ranges, ..
    } = roles;
    if elements.is_empty() {
        return Vec::new();
    }
    let has_other_values = elements
        .iter()
        .any(|var| !ranges.as_flattened().contains(var));
    let variant = |family, name, values, ends: [ValueStyle; 2]| {
        let mut style = Style::plain(model, MAX, values);
        for &[left, right] in ranges {
            [style.value_styles[left], style.value_styles[right]] = ends;
        }
        Variant::new(family, name, style)
    };

    let mut variants = Vec::new();
    if !ranges.is_empty() {
        if has_other_values {
            variants.push(variant(Ranges, "wide-all-max", MAX, [MIN, MAX]));
        }
        variants.push(variant(Ranges, "wide", Uniform, [MIN, MAX]).redundant_if(has_other_values));
        variants.push(variant(Ranges, "narrow", Uniform, [Uniform, MIN]));
    }
    let mut patterns = vec![
        ("sorted", Ascending),
        ("reversed", Descending),
        ("few-distinct", Few),
        ("alternating", Alternating),
        ("close-values", Close(5)),
        ("mixed-magnitudes", Log),
        ("scaled", Scaled(4)),
        ("equal", Equal),
    ];
    let is_signed = |&var: &VarId| model.vars[var].range.lo < 0 && model.vars[var].range.hi >= 0;
    if elements.iter().any(is_signed) {
        patterns.insert(4, ("all-zero", At(SpecialValue::Zero, 0)));
    }
    for (name, pattern) in patterns {
        // A pattern in both ends of a range would make every query trivial.
        let left_end = if has_other_values { Uniform } else { pattern };
        variants.push(variant(Values, name, pattern, [left_end, Uniform]));
    }
    variants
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
                        family: Branches,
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
