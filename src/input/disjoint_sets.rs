//! Disjoint sets of vertices.

pub struct DisjointSets {
    /// Each entry holds a vertex's parent or, for a root, the negated size of its set.
    links: Vec<i32>,
}

impl DisjointSets {
    pub fn new(vertices: usize) -> Self {
        Self {
            links: vec![-1; vertices],
        }
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[vertex]) {
            let Ok(grandparent) = usize::try_from(self.links[parent]) else {
                return parent;
            };
            self.links[vertex] = grandparent as i32;
            vertex = grandparent;
        }
        vertex
    }

    /// Loads the first links from these vertices. Unlike those of successive joins, such loads do
    /// not wait for each other, so once the links outgrow the cache their misses overlap.
    pub fn prefetch(&self, vertices: impl Iterator<Item = usize>) {
        let link = |vertex: usize| self.links.get(vertex).copied().unwrap_or(0);
        std::hint::black_box(
            vertices.fold(0, |all, vertex| all ^ link(link(vertex).max(0) as usize)),
        );
    }

    /// Merges two sets and returns the new root, or `None` if they were one already.
    pub fn join(&mut self, a: usize, b: usize) -> Option<usize> {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return None;
        }
        let (large, small) = if self.links[a] <= self.links[b] {
            (a, b)
        } else {
            (b, a)
        };
        self.links[large] += self.links[small];
        self.links[small] = large as i32;
        Some(large)
    }
}
