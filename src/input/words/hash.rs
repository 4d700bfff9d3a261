//! Shows quickly that tuples of numbers all differ, by comparing their hashes.

pub fn pair_key(a: u64, b: u64) -> u64 {
    a.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(b)
}

/// Tells whether all keys differ. Sorting beats a hash set here, because it keeps its speed once
/// the keys outgrow the cache.
pub fn all_differ(mut keys: Vec<u64>) -> bool {
    keys.sort_unstable();
    keys.windows(2).all(|pair| pair[0] != pair[1])
}
