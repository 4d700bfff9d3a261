//! Arbitrary bytes as a layout, constraints (one a line) and an input, with a NUL between the three.

#![no_main]

use hideseek::input::{Format, FormatPart, Rng, Scale, Trial};
use rand::SeedableRng;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(3, |&byte| byte == 0);
    let [layout, constraints, input] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let (layout, constraints) = (
        String::from_utf8_lossy(layout),
        String::from_utf8_lossy(constraints),
    );
    let constraints: Vec<_> = constraints.lines().collect();
    match Format::parse(&layout, &constraints) {
        Ok(format) => exercise(&format, input),
        Err(error) => {
            let source = match error.origin {
                FormatPart::Layout => &layout,
                FormatPart::Constraint(index) => constraints[index],
            };
            assert!(source.get(error.span).is_some());
        }
    }
});

fn exercise(format: &Format, input: &[u8]) {
    let rng = &mut Rng::seed_from_u64(input.len() as u64);
    if format.validate(input).is_err() {
        return;
    }
    // A short valid input shows that the format has small ones, so making them will be quick.
    let bounds = format.bounds();
    assert!(
        format
            .reached(input)
            .iter()
            .all(|&index| index < bounds.len())
    );
    let mut calls = 0;
    let shrunk = format.shrink(input, &mut |candidate| {
        assert_eq!(format.validate(candidate), Ok(()));
        calls += 1;
        [Trial::Passes, Trial::Passes, Trial::Fails, Trial::Passes]
            .get(calls)
            .copied()
            .unwrap_or(Trial::Stop)
    });
    let smallest = format
        .shapes()
        .first()
        .and_then(|shape| format.edge(shape, rng).ok());
    let probe = format
        .probe(
            if input.len().is_multiple_of(2) {
                Scale::Tiny
            } else {
                Scale::Small
            },
            rng,
        )
        .ok();
    for made in [Some(shrunk), smallest, probe, format.nearby(input, 1).pop()]
        .into_iter()
        .flatten()
    {
        assert_eq!(format.validate(&made), Ok(()));
    }
}
