//! Lists the shapes for a layout of single numbers: special values of their ranges, alone and in
//! pairs.

use super::definition::{Shape, slug};
use super::family::Family;
use super::witness::witness;
use crate::input::bounds::Extreme;
use crate::input::draw::SpecialValue::{
    Double, Half, Halved, Max, Min, Power, Quarter, Same, Third, Zero,
};
use crate::input::draw::{MAX, MIN, SpecialValue, Style, ValueStyle};
use crate::input::ids::VarId;
use crate::input::model::Model;
use crate::input::ranges::Estimate;

type NearSpecial = (SpecialValue, i8);

#[rustfmt::skip]
const SINGLES: [NearSpecial; 22] = [
    (Min, 0), (Min, 1), (Min, 2), (Min, 3), (Min, 4), (Min, 5), (Min, 6), (Min, 9),
    (Zero, -1), (Zero, 0), (Zero, 1), (Quarter, 0), (Third, 0), (Half, -1), (Half, 0), (Half, 1),
    (Power, -1), (Power, 0), (Power, 1), (Max, -2), (Max, -1), (Max, 0),
];

#[rustfmt::skip]
const PAIRS: [[NearSpecial; 2]; 49] = [
    // Tiny values.
    [(Min, 0), (Min, 0)], [(Min, 0), (Min, 1)], [(Min, 1), (Min, 0)], [(Min, 1), (Min, 1)],
    [(Min, 0), (Min, 2)], [(Min, 1), (Min, 2)], [(Min, 2), (Min, 1)], [(Min, 0), (Min, 3)],
    [(Min, 1), (Min, 3)], [(Min, 2), (Min, 3)], [(Min, 1), (Min, 4)], [(Min, 3), (Min, 5)],
    // Bounds and their neighbours.
    [(Min, 0), (Max, 0)], [(Max, 0), (Min, 0)], [(Max, 0), (Max, 0)], [(Min, 1), (Max, 0)],
    [(Max, 0), (Min, 1)], [(Min, 0), (Max, -1)], [(Max, -1), (Min, 0)], [(Min, 1), (Max, -1)],
    [(Max, -1), (Max, 0)], [(Max, 0), (Max, -1)], [(Max, -1), (Max, -1)], [(Max, -2), (Max, 0)],
    // Halves of bounds.
    [(Half, 0), (Max, 0)], [(Half, 1), (Max, 0)], [(Half, -1), (Max, 0)], [(Half, 0), (Max, -1)],
    [(Half, 1), (Max, -1)], [(Max, 0), (Half, 0)], [(Max, 0), (Half, 1)], [(Min, 0), (Half, 0)],
    [(Half, 0), (Min, 0)], [(Half, 0), (Half, 0)], [(Quarter, 1), (Max, 0)],
    // Powers of two.
    [(Min, 0), (Power, 0)], [(Min, 1), (Power, 0)], [(Min, 1), (Power, -1)], [(Min, 1), (Power, 1)],
    [(Power, 0), (Max, 0)], [(Power, 0), (Min, 0)], [(Power, -1), (Power, 0)],
    // Equal, adjacent and doubled values.
    [(Third, 0), (Same, 0)], [(Third, 0), (Same, 1)], [(Third, 0), (Same, -1)], [(Third, 0), (Double, 0)],
    [(Third, 0), (Double, 1)], [(Third, 0), (Double, -1)], [(Third, 0), (Halved, 0)],
];

#[rustfmt::skip]
const SIGNED_PAIRS: [[NearSpecial; 2]; 7] = [
    [(Zero, 0), (Zero, 0)], [(Zero, -1), (Zero, 1)], [(Zero, 1), (Zero, -1)], [(Zero, -1), (Zero, -1)],
    [(Zero, 0), (Max, 0)], [(Min, 0), (Zero, 0)], [(Zero, 0), (Min, 0)],
];

pub fn shapes(model: &Model, extremes: &[Extreme]) -> Vec<Shape> {
    let estimate = Estimate::new(model);
    let is_open = |&var: &VarId| model.vars[var].is_number() && model.vars[var].range.width() > 1;
    let open: Vec<_> = (0..model.vars.len()).filter(is_open).collect();
    let signed = open
        .iter()
        .any(|&var| model.vars[var].range.lo < 0 && model.vars[var].range.hi > 0);
    let uniform = |name: &str, value_style| {
        let is_bound = value_style == MIN || value_style == MAX;
        let style = Style::plain(model, value_style, value_style);
        Shape::new(model, family(is_bound), name, &estimate, style)
    };
    let marked = |vars: &[VarId], marks: &[NearSpecial]| {
        let mut style = Style::plain(model, ValueStyle::Mixed, ValueStyle::Mixed);
        vars.iter().zip(marks).for_each(|(&var, &(special, step))| {
            style.value_styles[var] = ValueStyle::At(special, step)
        });
        let parts: Vec<_> = vars
            .iter()
            .zip(marks)
            .map(|(&var, &mark)| describe(model, var, mark))
            .collect();
        let is_bound = marks.iter().all(|mark| matches!(mark, (Min | Max, 0)));
        Shape::new(model, family(is_bound), parts.join("_"), &estimate, style)
    };
    let pairs = PAIRS.iter().chain(SIGNED_PAIRS.iter().filter(|_| signed));
    match open[..] {
        [] => vec![uniform("only", MIN)],
        [_] => SINGLES
            .iter()
            .filter(|mark| signed || mark.0 != Zero)
            .map(|&mark| marked(&open, &[mark]))
            .collect(),
        [_, _] => {
            let has_complex_rules = open
                .iter()
                .any(|&var| !model.vars[var].hints.rule_uses.is_empty());
            let witnesses = extremes
                .iter()
                .filter(|_| has_complex_rules)
                .filter_map(|&extreme| witness(model, extreme));
            pairs
                .map(|marks| marked(&open, marks))
                .chain(witnesses)
                .collect()
        }
        _ => {
            let mut shapes = vec![uniform("all-min", MIN), uniform("all-max", MAX)];
            shapes.extend(signed.then(|| uniform("all-zero", ValueStyle::At(Zero, 0))));
            let related = open.iter().any(|&var| !model.vars[var].hints.is_free());
            shapes.extend(
                extremes
                    .iter()
                    .filter(|_| related)
                    .filter_map(|&extreme| witness(model, extreme)),
            );
            for (name, step) in [("all-equal", 0), ("consecutive", 1)] {
                let mut shape = uniform(name, ValueStyle::At(Same, step));
                shape.style.value_styles[open[0]] = ValueStyle::At(Third, 0);
                shapes.push(shape);
            }
            shapes.extend(
                (3..=5).map(|reach| {
                    uniform(&format!("scaled-{}", reach - 2), ValueStyle::Scaled(reach))
                }),
            );
            // Each neighbouring pair of names takes the next entry of the table.
            shapes.extend(
                pairs
                    .zip(open.windows(2).cycle())
                    .map(|(marks, vars)| marked(vars, marks)),
            );
            shapes
        }
    }
}

fn family(is_bound: bool) -> Family {
    if is_bound {
        Family::Bounds
    } else {
        Family::Scalars
    }
}

fn describe(model: &Model, var: VarId, (special, step): NearSpecial) -> String {
    let special = match special {
        Min => "min",
        Max => "max",
        Zero => "zero",
        Half => "half",
        Third => "third",
        Quarter => "quarter",
        Power => "pow2",
        Same => "same",
        Double => "double",
        Halved => "halved",
    };
    match step {
        0 => format!("{}-{special}", slug(model, var)),
        1.. => format!("{}-{special}-plus-{step}", slug(model, var)),
        _ => format!("{}-{special}-minus-{}", slug(model, var), -step),
    }
}
