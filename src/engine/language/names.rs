//! Fills in the `{name}`s of the language table's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

/// What each `{name}` in a command stands for.
#[derive(Debug, Clone, Default)]
pub struct Names(BTreeMap<String, Vec<OsString>>);

impl Names {
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.set_all(name, [value])
    }

    pub fn set_all(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> &mut Self {
        self.0.insert(
            format!("{{{name}}}"),
            values.into_iter().map(Into::into).collect(),
        );
        self
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    /// Replaces each name by its first value.
    pub fn fill(&self, template: &str) -> OsString {
        let mut filled = OsString::new();
        let mut rest = template;
        while let Some(at) = rest.find('{') {
            filled.push(&rest[..at]);
            let known = self
                .0
                .iter()
                .find(|(name, _)| rest[at..].starts_with(*name));
            filled.push(known.map_or("{".as_ref(), |(_, values)| {
                values.first().map_or("".as_ref(), OsString::as_os_str)
            }));
            rest = &rest[at + known.map_or(1, |(name, _)| name.len())..];
        }
        filled.push(rest);
        filled
    }

    /// As [`fill`](Self::fill), but a name that stands alone gives all of its values.
    pub fn expand(&self, templates: &[String]) -> Vec<OsString> {
        templates
            .iter()
            .flat_map(|template| {
                self.0
                    .get(template)
                    .cloned()
                    .unwrap_or_else(|| vec![self.fill(template)])
            })
            .collect()
    }

    pub fn environment(&self, templates: &[String]) -> Vec<String> {
        templates
            .iter()
            .map(|template| self.fill(template).to_string_lossy().into_owned())
            .collect()
    }
}
