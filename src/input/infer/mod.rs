//! Guesses a layout and cautious constraints from sample inputs.
//!
//! `search` lists the simplest layouts that read every sample, and `table` writes one out with the
//! ranges, alphabets and relations that its values show. The caller's validator has the last word.

mod layout;
mod numbers;
mod relations;
mod replace;
mod sample;
mod search;
mod strings;
mod table;
mod values;

pub use replace::{ceiling, unreplaced};
use sample::Sample;

/// Returns the likeliest layout and constraints that `parse` takes and that accept every sample.
/// Line ends and spacing in the samples are tidied first.
pub fn guess<F>(
    samples: &[&[u8]],
    parse: impl Fn(&str, &[&str]) -> Option<F>,
    accepts: impl Fn(&F, &[u8]) -> bool,
) -> Option<(String, Vec<String>, F)> {
    let texts: Vec<String> = samples
        .iter()
        .map(|bytes| sample::tidy(bytes))
        .collect::<Option<_>>()?;
    let texts: Vec<&String> = texts.iter().filter(|text| !text.is_empty()).collect();
    if texts.is_empty() {
        return None;
    }
    let samples: Vec<Sample> = texts.iter().map(|text| Sample::new(text)).collect();
    // An empty array at the very end is a blank line, which tidying has removed.
    let fits = |format: &F, text: &str| {
        accepts(format, text.as_bytes())
            || (1..=2)
                .any(|blank| accepts(format, (text.to_owned() + &"\n".repeat(blank)).as_bytes()))
    };
    search::layouts(&samples).find_map(|layout| {
        let table = table::write(&layout, &samples)?;
        let whole = [&table.bounds[..], &table.relations[..]].concat();
        [whole, table.bounds].into_iter().find_map(|constraints| {
            let texts_of_constraints: Vec<&str> = constraints.iter().map(String::as_str).collect();
            let format = parse(&table.layout, &texts_of_constraints)?;
            let is_accepted = texts.iter().all(|text| fits(&format, text));
            is_accepted.then(|| (table.layout.clone(), constraints, format))
        })
    })
}
