//! Builds side by side the sources that a request would otherwise build one by one as it needs them.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::attempt::Attempt;
use super::{compile, precompiled};
use crate::engine::header::Header;
use crate::engine::language::Source;
use crate::engine::request::Request;
use crate::parallel;

struct Pending {
    source: Source,
    header: Option<Arc<Header>>,
}

impl Request {
    /// Fills the cache. Whatever goes wrong shows when the source is given to [`build`](Self::build).
    pub fn build_ahead(&self, sources: impl IntoIterator<Item = Source>) {
        let mut seen = HashSet::new();
        let mut pending: Vec<Pending> = sources
            .into_iter()
            .filter(|source| seen.insert((source.hash(), source.language.id.clone())))
            .filter(|source| compile::is_new(self, source).unwrap_or(false))
            .map(|source| Pending {
                header: precompiled::wanted_by(self, &source),
                source,
            })
            .collect();
        let headers = self.headers_due(&pending);
        // The longest builds go first, so that the workers end together. But those that want a header
        // which is about to be built go last, so that more of them find it.
        pending.sort_by_key(|Pending { source, header }| {
            let size: usize = source.files.values().map(Vec::len).sum();
            let goes_late = header.is_some() != headers.is_empty();
            (goes_late, Reverse(size))
        });
        let _ = parallel::map(0..headers.len() + pending.len(), |index| {
            match headers.get(index) {
                Some(header) => precompiled::build(self, header),
                None => _ = self.build_as(&pending[index - headers.len()].source, Attempt::Ahead),
            }
            self.cancellation.time_left()
        });
    }

    fn headers_due(&self, pending: &[Pending]) -> Vec<Arc<Header>> {
        let mut demand: HashMap<&str, (&Arc<Header>, usize)> = HashMap::new();
        for Pending { source, header } in pending {
            if let Some(header) = header {
                demand.entry(&source.language.id).or_insert((header, 0)).1 += 1;
            }
        }
        demand
            .into_values()
            .filter(|(header, sources)| precompiled::is_due(self, header, *sources))
            .map(|(header, _)| Arc::clone(header))
            .collect()
    }
}
