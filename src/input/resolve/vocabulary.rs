//! The names of the functions, and suggestions for a mistyped name.

pub const FUNCTIONS: [&str; 8] = ["min", "max", "gcd", "abs", "len", "prime", "sum", "count"];
/// Suggests the known name that is closest to a mistyped one, if any is close.
pub fn nearest<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Option<String> {
    let name = name.to_lowercase();
    let distance = |other: &str| {
        let other = other.to_lowercase();
        let subscripted = name
            .strip_prefix(&other)
            .is_some_and(|rest| rest.starts_with('_') || rest == "i");
        if subscripted {
            1
        } else {
            strsim::damerau_levenshtein(&name, &other)
        }
    };
    let (distance, best) = known.map(|other| (distance(other), other)).min()?;
    (distance <= (name.len() + 1) / 3).then(|| format!("did you mean `{best}`?"))
}
