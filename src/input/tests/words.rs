//! Messages and edge cases of the words about directed graphs, lists of parents and containers.

use std::collections::{BTreeMap, BTreeSet};

use super::shrinking::shrunk;
use super::{edge, format, rows, text, try_format};

const GRAPH: &str = "n m;repeat m { u v }";
const QUERIES: &str = "q;repeat q { oneof {;\"add\" x;\"del\" y;\"ask\" z;} }";
const STACK: &str = "q;repeat q { oneof {;1 x;2;3;} }";

#[test]
fn graph_words_blame_the_edge_that_breaks_them() {
    let graph = |word| {
        format(
            GRAPH,
            &format!("1 <= n <= 10^9; 0 <= m <= 9; {word}(n, u, v)"),
        )
    };
    graph("forest").takes("4 2\n1 2\n4 3\n").says(
        "1000000000 3\n5 900\n900 7\n7 5\n",
        "line 4: u[3] = 7, v[3] = 5 breaks `forest(n, u, v)`: this edge closes a cycle",
    );
    graph("acyclic").takes("3 4\n1 2\n2 3\n1 3\n1 3\n").says(
        "4 4\n1 2\n2 3\n3 1\n3 4\n",
        "line 4: u[3] = 3, v[3] = 1 breaks `acyclic(n, u, v)`: this arc closes a cycle",
    );
    graph("digraph").takes("2 2\n1 2\n2 1\n").says(
        "3 3\n1 2\n2 1\n1 2\n",
        "line 4: u[3] = 1, v[3] = 2 breaks `digraph(n, u, v)`: this arc repeats arc 1",
    );
    format("n;p[n-1 as i]", "2 <= n <= 9; tree(n, i+1, p)")
        .takes("3\n3 1\n")
        .says(
            "3\n3 2\n",
            "line 2: p[2] = 2 breaks `tree(n, i+1, p)`: this edge closes a cycle",
        );
}

#[test]
fn container_words_blame_the_row_that_breaks_them() {
    let container = |word| format(QUERIES, &format!("1 <= q, x, y, z <= 9; {word}(x, y)"));
    container("multiset")
        .takes("5\nadd 1\nadd 1\ndel 1\ndel 1\nask 2\n")
        .says(
            "1\ndel 4\n",
            "line 2: y[1] = 4 breaks `multiset(x, y)`: it has not been added",
        )
        .says(
            "3\nadd 4\ndel 4\ndel 4\n",
            "line 4: y[3] = 4 breaks `multiset(x, y)`: it has been removed already",
        );
    container("set").says(
        "2\nadd 4\nadd 4\n",
        "line 3: x[2] = 4 breaks `set(x, y)`: it is there already",
    );
    container("stack").says(
        "3\nadd 4\nadd 5\ndel 4\n",
        "line 4: y[3] = 4 breaks `stack(x, y)`: another value is on top",
    );
    format(STACK, "1 <= q, x <= 9; stack(x, 2, 3)").says(
        "4\n1 5\n2\n3\n1 5\n",
        "line 4: this line breaks `stack(x, 2, 3)`: there is nothing to remove",
    );
}

#[test]
fn wrong_arguments_are_refused_with_their_cause() {
    let nested = "n;repeat n as i { k c[k] }";
    for (layout, constraints, cause) in [
        (nested, "tree(n, i, c)", "rows of one loop"),
        (nested, "tree(n, i, i+1)", "neither end"),
        ("n;p[n as i]", "tree(n, i, p)", "always makes a cycle"),
        (GRAPH, "forest(n, u, u+1)", "given twice"),
        (QUERIES, "multiset(x)", "wrong arguments"),
        (QUERIES, "stack(x, \"pop\")", "no branch"),
        (QUERIES, "set(x, \"del\")", "which value leaves"),
        (QUERIES, "stack(y, \"del\")", "removes too"),
        (QUERIES, "chars(x, \"a\"); set(x, y)", "same type"),
        ("n;b[n];a[n]", "multiset(a, b)", "before it"),
        ("a b", "multiset(a, b)", "array or a `repeat`"),
    ] {
        let message = try_format(layout, constraints).unwrap_err().message;
        assert!(message.contains(cause), "{constraints}: {message}");
    }
}

#[test]
fn a_list_of_parents_takes_the_shapes_of_a_tree() {
    for rule in ["", "p <= i"] {
        let format = format(
            "n;p[n-1 as i]",
            &format!("2 <= n <= 500; tree(n, i+1, p); {rule}"),
        );
        let parents = |shape| BTreeSet::from_iter(rows(&edge(&format, shape)).remove(1)).len();
        assert_eq!(
            ["max-path", "max-star", "max-binary"].map(parents),
            [499, 1, 250]
        );
    }
}

#[test]
fn a_digraph_has_a_long_cycle_and_opposite_arcs() {
    let format = format(GRAPH, "2 <= n <= 100; 1 <= m <= 100; digraph(n, u, v)");
    let arcs = |shape| {
        Vec::from_iter(
            rows(&edge(&format, shape))[1..]
                .iter()
                .map(|arc| (arc[0], arc[1])),
        )
    };
    let next = BTreeMap::from_iter(arcs("max-path"));
    let walk = std::iter::successors(Some(1), |vertex| next.get(vertex).copied());
    assert_eq!(
        walk.skip(1).take(100).position(|vertex| vertex == 1),
        Some(99)
    );
    let two_way = arcs("max-two-way");
    assert!(two_way.iter().all(|&(u, v)| two_way.contains(&(v, u))));
}

/// Returns the most values ever held, and how many copies each question found.
fn replay(input: &[u8]) -> (i64, Vec<i64>) {
    let (mut held, mut size, mut most, mut answers) = (BTreeMap::new(), 0, 0, Vec::new());
    for (verb, value) in text(input).lines().filter_map(|line| line.split_once(' ')) {
        let copies = held.entry(value).or_insert(0);
        let step = i64::from(verb == "add") - i64::from(verb == "del");
        (*copies, size) = (*copies + step, size + step);
        most = most.max(size);
        answers.extend((verb == "ask").then_some(*copies));
    }
    (most, answers)
}

#[test]
fn questions_often_hit_and_containers_grow_large() {
    let format = format(
        QUERIES,
        "1 <= q <= 2000; 1 <= x, y, z <= 10^18; multiset(x, y)",
    );
    let (_, answers) = replay(&edge(&format, "max-random"));
    let hits = answers.iter().filter(|&&copies| copies > 0).count();
    assert!(
        (30..=80).contains(&(100 * hits / answers.len())),
        "{hits} of {}",
        answers.len()
    );
    let (most, answers) = replay(&edge(&format, "max-fill-then-ask"));
    assert!(most >= 1000 && answers.len() > 800);
    let (_, answers) = replay(&edge(&format, "max-one-value"));
    assert!(answers.iter().all(|&copies| copies > 900) && answers.len() > 800);
}

#[test]
fn a_run_of_queries_shrinks_to_the_rows_that_matter() {
    let format = format(
        QUERIES,
        "1 <= q <= 300; 1 <= x, y, z <= 10^18; multiset(x, y)",
    );
    let deletes_twice = |input: &[u8]| text(input).matches("del").count() >= 2;
    let smallest = shrunk(
        &format,
        &edge(&format, "max-fill-then-drain"),
        2000,
        deletes_twice,
    );
    assert_eq!(smallest, "4\nadd 1\nadd 1\ndel 1\ndel 1\n");
}

#[test]
fn two_stacks_share_one_run_of_queries() {
    let layout = "q;repeat q { oneof {;1 x;2;3 y;4;} }";
    let format = format(
        layout,
        "1 <= q <= 2000; 1 <= x, y <= 9; stack(x, 2); stack(y, 4)",
    );
    let mut sizes = [0, 0];
    let lines = rows(&edge(&format, "max-random"));
    assert_eq!(lines.len(), 2001);
    for line in &lines[1..] {
        sizes[usize::from(line[0] > 2)] += if line[0] % 2 == 1 { 1 } else { -1 };
        assert!(sizes.iter().all(|&size| size >= 0));
    }
}

#[test]
fn other_rules_about_the_same_values_leave_the_inputs_large() {
    let lines = |constraints: &str, shape| {
        let format = format(
            QUERIES,
            &format!("1 <= q <= 3000; 1 <= x, y, z <= 50; {constraints}"),
        );
        text(&edge(&format, shape)).lines().count()
    };
    assert_eq!(
        lines("count(y > 0) <= 20; multiset(x, y)", "max-random"),
        3001
    );
    assert_eq!(lines("x % 2 == 0; set(x, y)", "max-fill-then-ask"), 3001);

    let cycle = format(
        "n;p[n as i]",
        "2 <= n <= 3000; permutation(p); digraph(n, i, p)",
    );
    let targets = rows(&edge(&cycle, "max-random")).remove(1);
    assert_eq!(BTreeSet::from_iter(&targets).len(), 3000);
    assert!(
        targets
            .iter()
            .zip(1..)
            .all(|(&target, vertex)| target != vertex)
    );
}
