//! Writes the values of a package's YAML files.

/// Any text or list in JSON is also YAML, so a user's text stays text.
pub fn value(value: impl Into<serde_json::Value>) -> String {
    value.into().to_string()
}
