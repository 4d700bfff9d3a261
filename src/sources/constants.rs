//! An ICPC package's `constants`: values that stand in its own files as `{{name}}`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::units::ByteSize;

/// Each value, by what is written between the braces.
#[derive(Debug, Clone, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    /// The text, read from `origin`, with the values in place. Unknown names stay, since `{{x}}` is also
    /// plain C, and a value is not searched for further names.
    pub fn fill(&self, text: &str, origin: &Path, most: ByteSize) -> Result<String> {
        let mut filled = String::new();
        let mut rest = text;
        while let Some(at) = rest.find("{{") {
            let inside = &rest[at + 2..];
            let after =
                inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.".contains(c));
            let value = self.0.get(&inside[..inside.len() - after.len()]);
            let (next, after) = match value.zip(after.strip_prefix("}}")) {
                Some((value, after)) => (value.as_str(), after),
                None => ("{", &rest[at + 1..]),
            };
            filled.extend([&rest[..at], next]);
            rest = after;
            if (filled.len() + rest.len()) as u64 > most.0 {
                return Err(Error::usage(format!(
                    "{} is too large with its constants filled in; shorten them",
                    origin.display()
                )));
            }
        }
        Ok(filled + rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_replaced_and_only_once() {
        let pairs = [("n", "5"), ("n.tex", "{{n}}")];
        let constants = Constants(
            pairs
                .map(|(name, value)| (name.into(), value.into()))
                .into(),
        );
        let filled = constants.fill(
            "{{{n}}} {{n.tex}} {{m}} {{ n }} {{n} {{가}} {{",
            Path::new("a.c"),
            ByteSize(99),
        );
        assert_eq!(filled.unwrap(), "{5} {{n}} {{m}} {{ n }} {{n} {{가}} {{");
        let long = Constants([("n".into(), "9".repeat(50))].into());
        assert!(
            long.fill("{{n}}{{n}}", Path::new("a.c"), ByteSize(99))
                .unwrap_err()
                .message
                .contains("too large")
        );
    }
}
