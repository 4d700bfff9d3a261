//! Groups of submissions that are the same but for names, comments and spacing.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::grid::GridRow;
use crate::sources::Likeness;

/// About ten lines of code.
const SHORT_TOKENS: usize = 80;

pub struct LookAlikes {
    /// Each one's name, and its index in the report's results.
    pub members: Vec<(String, usize)>,
    pub tokens: usize,
    /// The submissions to the problem.
    class_size: usize,
}

impl LookAlikes {
    fn is_short(&self) -> bool {
        self.tokens < SHORT_TOKENS
    }

    /// A fifth of the class or more. A pair is a pair in a class of any size.
    fn is_large(&self) -> bool {
        self.members.len() > 2 && self.members.len() * 5 >= self.class_size
    }

    /// Why this group may mean nothing; empty if no reason is known.
    pub fn caution(&self) -> String {
        let large = self.is_large().then(|| {
            format!(
                "This is a large part of the class, {} of {}, so it may be starter code or the obvious solution.",
                self.members.len(),
                self.class_size
            )
        });
        let short =
            (self.is_short()).then(|| "So short a program is often alike by chance.".into());
        let reasons: Vec<String> = large.into_iter().chain(short).collect();
        reasons.join(" ")
    }
}

/// Those that chance explains least come first.
pub fn groups(rows: &[GridRow]) -> Vec<LookAlikes> {
    let mut by_likeness: HashMap<&Likeness, Vec<&GridRow>> = HashMap::new();
    for row in rows {
        if let Some(likeness) = &row.result.likeness {
            by_likeness.entry(likeness).or_default().push(row);
        }
    }
    let mut groups: Vec<_> = by_likeness
        .into_iter()
        .filter(|(_, members)| members.len() > 1)
        .map(|(likeness, members)| LookAlikes {
            members: (members.iter())
                .map(|row| (row.name.clone(), row.index))
                .collect(),
            tokens: likeness.tokens,
            class_size: rows.len(),
        })
        .collect();
    groups.sort_by_key(|group| {
        let first = group.members.first().map(|(_, index)| *index);
        let is_explained = group.is_large() || group.is_short();
        (is_explained, Reverse(group.tokens), first)
    });
    groups
}
