//! A format or more for every word, each with a plain check of one case.

use super::checks::{
    Tokens, all_differ, holds, is_acyclic, is_digraph, is_forest, is_simple, pieces, queries,
    within,
};

/// The first value of each format is a size, and `N` in the constraints is its upper bound.
pub struct PlainFormat {
    pub layout: &'static str,
    pub constraints: &'static str,
    pub check: fn(&mut Tokens) -> Option<()>,
}

const GRAPH: &str = "n m;repeat m { u v }";
const QUERIES: &str = "q;repeat q { oneof {;\"add\" x;\"del\" y;\"ask\" z;} }";

pub const FORMATS: &[PlainFormat] = &[
    PlainFormat {
        layout: "n;a[n]",
        constraints: "1 <= n <= N; 1 <= a <= n + 2; distinct(a)",
        check: |t| {
            let n = t.size()?;
            holds(all_differ(t.ints(n, 1, n + 2)?))
        },
    },
    PlainFormat {
        layout: "n;repeat n { x y }",
        constraints: "1 <= n <= N; 1 <= x, y <= n; distinct(x, y)",
        check: |t| {
            let n = t.size()?;
            holds(all_differ(t.edges(n, 1, n)?))
        },
    },
    PlainFormat {
        layout: "n;a[n]",
        constraints: "1 <= n <= N; -5 <= a <= 99; sorted(a)",
        check: |t| {
            let n = t.size()?;
            holds(t.ints(n, -5, 99)?.is_sorted())
        },
    },
    PlainFormat {
        layout: "n;repeat n { x y }",
        constraints: "1 <= n <= N; 0 <= x, y <= 9; sorted(x, y)",
        check: |t| {
            let n = t.size()?;
            holds(t.edges(n, 0, 9)?.is_sorted())
        },
    },
    PlainFormat {
        layout: "n;a[n]",
        constraints: "1 <= n <= N; 1 <= a <= 2*n; increasing(a)",
        check: |t| {
            let n = t.size()?;
            holds(t.ints(n, 1, 2 * n)?.is_sorted_by(|a, b| a < b))
        },
    },
    PlainFormat {
        layout: "n;p[n]",
        constraints: "1 <= n <= N; permutation(p)",
        check: |t| {
            let n = t.size()?;
            holds(all_differ(t.ints(n, 1, n)?))
        },
    },
    PlainFormat {
        layout: "n;s",
        constraints: "1 <= n <= N; chars(s, \"a-c1\"); len(s) == n",
        check: |t| {
            let (n, s) = (t.size()?, t.word()?);
            holds(s.len() as i64 == n && s.chars().all(|c| "abc1".contains(c)))
        },
    },
    PlainFormat {
        layout: "n;repeat n { s }",
        constraints: "1 <= n <= N; matches(s, \"a+b?\"); len(s) <= 4",
        check: |t| {
            (0..t.size()?).try_for_each(|_| {
                holds(["a", "aa", "aaa", "aaaa", "ab", "aab", "aaab"].contains(&t.word()?))
            })
        },
    },
    PlainFormat {
        layout: "n;x[n]",
        constraints: "1 <= n <= N; decimals(x, 2); 0.5 <= x <= 3",
        check: |t| {
            (0..t.size()?).try_for_each(|_| {
                let x = t.word()?;
                holds(x.len() <= 4 && (0.5..=3.0).contains(&x.parse::<f64>().ok()?))
            })
        },
    },
    PlainFormat {
        layout: "n;repeat n-1 { u v }",
        constraints: "1 <= n <= N; tree(n, u, v)",
        check: |t| {
            let n = t.size()?;
            holds(pieces(n, &t.edges(n - 1, 1, n)?) == 1)
        },
    },
    PlainFormat {
        layout: "n;repeat n-1 { u v }",
        constraints: "1 <= n <= N; tree(n, u+1, v+1)",
        check: |t| {
            let n = t.size()?;
            holds(pieces(n, &t.edges(n - 1, 0, n - 1)?) == 1)
        },
    },
    PlainFormat {
        layout: "n;p[n-1 as i]",
        constraints: "2 <= n <= N; tree(n, i+1, p)",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (2..).zip(t.ints(n - 1, 1, n)?).collect();
            holds(pieces(n, &edges) == 1)
        },
    },
    PlainFormat {
        layout: "n;p[n-1 as i]",
        constraints: "2 <= n <= N; 1 <= p <= i; tree(n, i+1, p)",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (2..).zip(t.ints(n - 1, 1, n)?).collect();
            holds(edges.iter().all(|(child, parent)| parent < child))
        },
    },
    PlainFormat {
        layout: "n;p[n-1 as i]",
        constraints: "2 <= n <= N; 0 <= p < n; tree(n, p, i)",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (1..).zip(t.ints(n - 1, 0, n - 1)?).collect();
            holds(pieces(n, &edges) == 1)
        },
    },
    PlainFormat {
        layout: "n;p[n-1 as i]",
        constraints: "2 <= n <= N; i < p <= n; tree(n, i, p)",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (1..).zip(t.ints(n - 1, 1, n)?).collect();
            holds(edges.iter().all(|(child, parent)| parent > child))
        },
    },
    PlainFormat {
        layout: "n;p[n as i]",
        constraints: "1 <= n <= N; 0 <= p <= n; tree(n+1, i, p); count(p == 0 per n) == 1",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (1..).zip(t.ints(n, 0, n)?).collect();
            let tops = edges.iter().filter(|&&(_, parent)| parent == 0).count();
            holds(pieces(n + 1, &edges) == 1 && tops == 1)
        },
    },
    PlainFormat {
        layout: "n;p[n as i]",
        constraints: "2 <= n <= N; digraph(n, i, p)",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (1..).zip(t.ints(n, 1, n)?).collect();
            holds(is_digraph(&edges))
        },
    },
    PlainFormat {
        layout: "n;p[n as i]",
        constraints: "3 <= n <= N; simple(n, i, p); connected(n, i, p)",
        check: |t| {
            let n = t.size()?;
            let edges: Vec<_> = (1..).zip(t.ints(n, 1, n)?).collect();
            holds(is_simple(&edges) && pieces(n, &edges) == 1)
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; simple(n, u, v)",
        check: |t| {
            let (_, edges) = t.graph()?;
            holds(is_simple(&edges))
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; connected(n, u, v)",
        check: |t| {
            let (n, edges) = t.graph()?;
            holds(pieces(n, &edges) == 1)
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; simple(n, u, v); connected(n, u, v)",
        check: |t| {
            let (n, edges) = t.graph()?;
            holds(is_simple(&edges) && pieces(n, &edges) == 1)
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; forest(n, u, v)",
        check: |t| {
            let (n, edges) = t.graph()?;
            holds(is_forest(n, &edges))
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= N/3; forest(n, u, v)",
        check: |t| {
            let (n, edges) = t.graph()?;
            holds(is_forest(n, &edges))
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; acyclic(n, u, v)",
        check: |t| {
            let (_, edges) = t.graph()?;
            holds(is_acyclic(&edges))
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; digraph(n, u, v)",
        check: |t| {
            let (_, edges) = t.graph()?;
            holds(is_digraph(&edges))
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; digraph(n, u, v); u < v",
        check: |t| {
            let (_, edges) = t.graph()?;
            holds(is_digraph(&edges) && edges.iter().all(|(u, v)| u < v))
        },
    },
    PlainFormat {
        layout: GRAPH,
        constraints: "1 <= n <= N; 0 <= m <= 2*N; acyclic(n, u, v); digraph(n, u, v); connected(n, u, v)",
        check: |t| {
            let (n, edges) = t.graph()?;
            holds(is_acyclic(&edges) && is_digraph(&edges) && pieces(n, &edges) == 1)
        },
    },
    PlainFormat {
        layout: QUERIES,
        constraints: "1 <= q <= N; 1 <= x, y, z <= 10^18; multiset(x, y)",
        check: |t| {
            let q = t.size()?;
            queries(t, q, Vec::new(), false, within(1, 10i64.pow(18)))
        },
    },
    PlainFormat {
        layout: QUERIES,
        constraints: "1 <= q <= N; 1 <= x, y, z <= q/3 + 1; set(x, y)",
        check: |t| {
            let q = t.size()?;
            queries(t, q, Vec::new(), true, within(1, q / 3 + 1))
        },
    },
    PlainFormat {
        layout: QUERIES,
        constraints: "1 <= q <= N; matches(x, y, z, \"[f-z]{1,5}\"); set(x, y)",
        check: |t| {
            let q = t.size()?;
            queries(t, q, Vec::new(), true, |word| {
                word.len() <= 5 && word.bytes().all(|c| c >= b'f')
            })
        },
    },
    PlainFormat {
        layout: "q n;a[n];repeat q { oneof {;\"add\" x;\"del\" y;\"ask\" z;} }",
        constraints: "1 <= q, n <= N; 1 <= a, x, y, z <= 10^9; set(a, x, y)",
        check: |t| {
            let (q, n) = (t.size()?, t.size()?);
            let first: Vec<_> = (0..n).map(|_| t.word()).collect::<Option<_>>()?;
            let is_value = within(1, 1_000_000_000);
            holds(all_differ(&first) && first.iter().all(|word| is_value(word)))?;
            queries(t, q, first, true, is_value)
        },
    },
    PlainFormat {
        layout: "n m;a[n];b[m]",
        constraints: "1 <= n, m <= N; 1 <= a, b <= 99; multiset(a, b)",
        check: |t| {
            let (n, m) = (t.size()?, t.size()?);
            let mut held = t.ints(n, 1, 99)?;
            for b in t.ints(m, 1, 99)? {
                held.swap_remove(held.iter().position(|&a| a == b)?);
            }
            Some(())
        },
    },
    PlainFormat {
        layout: "q;repeat q { oneof {;\"push\" x;\"pop\";\"size\";} }",
        constraints: "1 <= q <= N; 1 <= x <= 99; stack(x, \"pop\")",
        check: |t| {
            let mut held = Vec::new();
            for _ in 0..t.size()? {
                match t.word()? {
                    "push" => held.push(t.int(1, 99)?),
                    "pop" => _ = held.pop()?,
                    other => holds(other == "size")?,
                }
            }
            Some(())
        },
    },
    PlainFormat {
        layout: "q;repeat q { oneof {;\"in\" x;\"out\" y;} }",
        constraints: "1 <= q <= N; 1 <= x, y <= 9; stack(x, y)",
        check: |t| {
            let mut held = Vec::new();
            for _ in 0..t.size()? {
                match (t.word()?, t.int(1, 9)?) {
                    ("in", x) => held.push(x),
                    (other, y) => holds(other == "out" && held.pop()? == y)?,
                }
            }
            Some(())
        },
    },
];
