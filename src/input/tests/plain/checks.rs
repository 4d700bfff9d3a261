//! The words' meanings, written in the most obvious way.

use std::collections::{BTreeMap, BTreeSet};

pub type Edge = (i64, i64);

pub struct Tokens<'a>(std::str::SplitWhitespace<'a>);

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.split_whitespace())
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.0.next()
    }

    pub fn int(&mut self, least: i64, most: i64) -> Option<i64> {
        self.word()?
            .parse()
            .ok()
            .filter(|value| (least..=most).contains(value))
    }

    pub fn size(&mut self) -> Option<i64> {
        self.int(0, i64::MAX)
    }

    pub fn ints(&mut self, count: i64, least: i64, most: i64) -> Option<Vec<i64>> {
        (0..count).map(|_| self.int(least, most)).collect()
    }

    pub fn edges(&mut self, count: i64, least: i64, most: i64) -> Option<Vec<Edge>> {
        (0..count)
            .map(|_| Some((self.int(least, most)?, self.int(least, most)?)))
            .collect()
    }

    /// Reads `n m` and then the edges.
    pub fn graph(&mut self) -> Option<(i64, Vec<Edge>)> {
        let (n, m) = (self.size()?, self.size()?);
        Some((n, self.edges(m, 1, n)?))
    }
}

pub fn holds(condition: bool) -> Option<()> {
    condition.then_some(())
}

pub fn all_differ<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

fn neighbours(arcs: impl Iterator<Item = Edge>) -> BTreeMap<i64, Vec<i64>> {
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    arcs.for_each(|(u, v)| lists.entry(u).or_default().push(v));
    lists
}

/// Counts the connected pieces of a graph on `n` vertices.
pub fn pieces(n: i64, edges: &[Edge]) -> i64 {
    let lists = neighbours(edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]));
    let (mut pieces, mut seen) = (n - lists.len() as i64, BTreeSet::new());
    for &start in lists.keys() {
        pieces += i64::from(!seen.contains(&start));
        let mut pending = vec![start];
        while let Some(vertex) = pending.pop() {
            if seen.insert(vertex) {
                pending.extend(&lists[&vertex]);
            }
        }
    }
    pieces
}

pub fn is_forest(n: i64, edges: &[Edge]) -> bool {
    pieces(n, edges) == n - edges.len() as i64
}

pub fn is_digraph(arcs: &[Edge]) -> bool {
    arcs.iter().all(|(u, v)| u != v) && all_differ(arcs)
}

pub fn is_simple(edges: &[Edge]) -> bool {
    let both_ways: Vec<_> = edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]).collect();
    is_digraph(&both_ways)
}

/// Searches depth first for an arc back to a vertex on the current path.
pub fn is_acyclic(arcs: &[Edge]) -> bool {
    let mut lists = neighbours(arcs.iter().copied());
    arcs.iter().all(|&(start, _)| {
        let (mut path, mut on_path) = (vec![start], BTreeSet::from([start]));
        while let Some(&vertex) = path.last() {
            match lists.get_mut(&vertex).and_then(Vec::pop) {
                Some(next) if !on_path.insert(next) => return false,
                Some(next) => path.push(next),
                None => _ = (on_path.remove(&vertex), path.pop()),
            }
        }
        true
    })
}

/// Reads `q` queries that add, delete and ask, on a container that starts as `held`.
pub fn queries<'a>(
    tokens: &mut Tokens<'a>,
    q: i64,
    mut held: Vec<&'a str>,
    is_set: bool,
    is_value: impl Fn(&str) -> bool,
) -> Option<()> {
    for _ in 0..q {
        let (verb, value) = (tokens.word()?, tokens.word().filter(|word| is_value(word))?);
        match (verb, held.iter().position(|&other| other == value)) {
            ("add", Some(_)) if is_set => return None,
            ("add", _) => held.push(value),
            ("del", Some(at)) => _ = held.swap_remove(at),
            ("ask", _) => {}
            _ => return None,
        }
    }
    Some(())
}

pub fn within(least: i64, most: i64) -> impl Fn(&str) -> bool {
    move |word| Tokens::new(word).int(least, most).is_some()
}
