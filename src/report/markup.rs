//! Escapes text for XML and HTML.

use std::fmt;

/// Printable text, fit for an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        for (at, special) in self.0.match_indices(['&', '<', '>', '"', '\'']) {
            f.write_str(&self.0[written..at])?;
            f.write_str(match special {
                "&" => "&amp;",
                "<" => "&lt;",
                ">" => "&gt;",
                "\"" => "&quot;",
                _ => "&#39;",
            })?;
            written = at + 1;
        }
        f.write_str(&self.0[written..])
    }
}
