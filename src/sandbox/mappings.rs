//! Counts a run's shared mappings, which keep their contents even when no resident set shows them.
//!
//! The memory behind one is freed only with its last page, so it is charged at its first length for as
//! long as any process maps any part of it.

use std::collections::BTreeMap;

use super::procfs::{self, FileId};

#[derive(Default)]
pub struct SharedMappings {
    charged: BTreeMap<FileId, u64>,
    /// By thread, the length of a mapping that was permitted but has not been seen yet.
    expected: BTreeMap<i32, u64>,
}

impl SharedMappings {
    /// The bytes that are charged now.
    pub fn recount(&mut self, processes: &[i32]) -> u64 {
        if self.charged.is_empty() && self.expected.is_empty() {
            return 0;
        }
        let mut extents: BTreeMap<FileId, u64> = BTreeMap::new();
        for mapping in processes
            .iter()
            .flat_map(|&pid| procfs::shared_mappings(pid))
        {
            if mapping.holds_data || self.charged.contains_key(&mapping.file) {
                let extent = extents.entry(mapping.file).or_default();
                *extent = mapping.length.max(*extent);
            }
        }
        for (file, extent) in &mut extents {
            let known = self.charged.get(file).copied();
            *extent = known
                .unwrap_or_else(|| self.first_length(*extent))
                .max(*extent);
        }
        self.charged = extents;
        self.expected
            .retain(|&thread, _| procfs::has_thread(thread, thread));
        self.charged.values().sum()
    }

    /// Matches a new mapping with a request, and returns the length that was asked for. A length that nobody
    /// asked for may be what is left of the largest request.
    fn first_length(&mut self, seen: u64) -> u64 {
        let likeliest = self
            .expected
            .iter()
            .max_by_key(|&(_, &length)| (length == seen, length));
        let thread = likeliest.map(|(&thread, _)| thread);
        thread
            .and_then(|thread| self.expected.remove(&thread))
            .unwrap_or(seen)
    }

    /// Whether one more mapping fits under the limit.
    pub fn admit(&mut self, processes: &[i32], thread: i32, length: u64, limit: u64) -> bool {
        // SAFETY: `sysconf` takes only a number.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        let fits = self.recount(processes).saturating_add(length) <= limit;
        if fits {
            self.expected
                .insert(thread, length.div_ceil(page).saturating_mul(page));
        }
        fits
    }
}
