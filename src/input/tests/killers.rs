//! The classic killers. Each test runs a victim and counts its steps, or checks the structure.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use super::{edge, format, rng, rows, text};
use crate::input::Format;

fn names(format: &Format) -> Vec<String> {
    let killers = format.killers();
    killers.iter().map(|shape| shape.name().into()).collect()
}

#[track_caller]
fn killer(format: &Format, name: &str) -> Vec<u8> {
    let killers = format.killers();
    let shape = killers.iter().find(|shape| shape.name() == name);
    let shape = shape.unwrap_or_else(|| panic!("no {name} in {:?}", names(format)));
    format.edge(shape, &mut rng(1)).unwrap()
}

/// Checks that a victim takes ten times as many steps on a killer as on a random input.
#[track_caller]
fn defeats(format: &Format, name: &str, steps: impl Fn(&[u8]) -> usize) {
    let (usual, worst) = (
        steps(&edge(format, "max-random")),
        steps(&killer(format, name)),
    );
    assert!(worst > 10 * usual, "{name}: {worst} steps against {usual}");
}

/// Returns the arcs out of each vertex, from the rows `n m` and `u v w`.
fn arcs(input: &[u8]) -> Vec<Vec<(usize, i64)>> {
    let rows = rows(input);
    let mut arcs = vec![Vec::new(); rows[0][0] as usize + 1];
    for row in &rows[1..] {
        arcs[row[0] as usize].push((row[1] as usize, row[2]));
    }
    arcs
}

fn unreached(vertices: usize) -> Vec<i64> {
    let mut distances = vec![i64::MAX / 2; vertices];
    distances[1] = 0;
    distances
}

/// Relaxes the arcs out of `from`, and returns the vertices that came nearer.
fn relax(arcs: &[Vec<(usize, i64)>], distances: &mut [i64], from: usize) -> Vec<usize> {
    let mut nearer = Vec::new();
    for &(to, weight) in &arcs[from] {
        if distances[from] + weight < distances[to] {
            distances[to] = distances[from] + weight;
            nearer.push(to);
        }
    }
    nearer
}

/// If SPFA `prefers_near` vertices, its queue takes one at the front that is no further than the one
/// there.
fn spfa_steps(input: &[u8], prefers_near: bool) -> usize {
    let arcs = arcs(input);
    let (mut distances, mut steps) = (unreached(arcs.len()), 0);
    let (mut queue, mut is_queued) = (VecDeque::from([1]), vec![false; arcs.len()]);
    while let Some(from) = queue.pop_front() {
        is_queued[from] = false;
        steps += arcs[from].len();
        for to in relax(&arcs, &mut distances, from) {
            match queue.front() {
                _ if is_queued[to] => {}
                Some(&front) if prefers_near && distances[to] <= distances[front] => {
                    queue.push_front(to)
                }
                _ => queue.push_back(to),
            }
            is_queued[to] = true;
        }
    }
    steps
}

fn bellman_ford_rounds(input: &[u8]) -> usize {
    let arcs = arcs(input);
    let mut distances = unreached(arcs.len());
    let mut changes = || {
        (1..arcs.len())
            .flat_map(|from| relax(&arcs, &mut distances, from))
            .count()
    };
    (0..).take_while(|_| changes() > 0).count()
}

fn stale_dijkstra_steps(input: &[u8]) -> usize {
    let arcs = arcs(input);
    let (mut distances, mut steps) = (unreached(arcs.len()), 0);
    let mut heap = BinaryHeap::from([Reverse((0, 1))]);
    while let Some(Reverse((_, from))) = heap.pop() {
        steps += arcs[from].len();
        for to in relax(&arcs, &mut distances, from) {
            heap.push(Reverse((distances[to], to)));
        }
    }
    steps
}

#[test]
fn shortest_path_killers_need_no_graph_word() {
    let bounds = "2 <= k <= 900; 1 <= z <= 1800; 1 <= c <= 10^9";
    for ends in [
        "1 <= a, b <= k; a != b",
        "simple(k, a, b); connected(k, a, b)",
    ] {
        let graph = format("k z;repeat z { a b c }", &format!("{bounds}; {ends}"));
        defeats(&graph, "shortcuts", |input| spfa_steps(input, false));
        defeats(&graph, "long-path", bellman_ford_rounds);
        defeats(&graph, "hub", stale_dijkstra_steps);
    }
}

#[test]
fn relays_defeat_a_queue_that_prefers_near_vertices_and_ties_make_cycles_of_no_weight() {
    let graph = format(
        "n m;repeat m { u v w }",
        "2 <= n, m <= 1800; 0 <= w <= 10^9; digraph(n, u, v)",
    );
    defeats(&graph, "relays", |input| spfa_steps(input, true));
    let ties = BTreeSet::from_iter(rows(&killer(&graph, "ties")).split_off(1));
    assert_eq!(ties.len(), 1800);
    assert!(
        ties.iter()
            .all(|arc| ties.contains(&vec![arc[1], arc[0], 0]))
    );
}

#[test]
fn a_long_path_joins_the_first_and_the_last_vertex_by_the_heaviest_edges() {
    let tree = format(
        "n;repeat n-1 { u v w }",
        "2 <= n <= 300; tree(n, u, v); 0 <= w <= 7",
    );
    let arcs = arcs(&killer(&tree, "long-path"));
    let (mut at, mut length) = (1, 0);
    while let [(to, weight)] = arcs[at][..] {
        (at, length) = (to, length + weight);
    }
    assert_eq!((at, length), (300, 299 * 7));
    assert!(!names(&tree).contains(&"hub".to_owned()));
}

#[test]
fn fans_among_queries_make_a_naive_union_find_deep() {
    let queries = format(
        r#"n q;repeat q { oneof {;0 u v;1 u v;} }"#,
        "2 <= n, q <= 2000; 0 <= u, v < n",
    );
    for (name, child) in [("fill-2-fan-out", 0), ("fill-2-fan-in", 1)] {
        defeats(&queries, name, |input| {
            let (mut parents, mut steps) = (Vec::from_iter(0..2000), 0);
            for row in &rows(input)[1..] {
                let roots = [row[1], row[2]].map(|vertex| {
                    let mut at = vertex as usize;
                    while parents[at] != at {
                        (at, steps) = (parents[at], steps + 1);
                    }
                    at
                });
                if row[0] == 1 {
                    parents[roots[child]] = roots[1 - child];
                }
            }
            steps
        });
    }
}

/// Counts the comparisons of a quicksort that partitions from both ends.
fn quicksort_steps(values: &mut [i64], pivot: fn(&[i64]) -> i64) -> usize {
    let (mut pending, mut steps) = (vec![values], 0);
    while let Some(part) = pending.pop() {
        if part.len() < 3 {
            continue;
        }
        steps += part.len();
        let (value, mut left, mut right) = (pivot(part), 0, part.len());
        loop {
            left += part[left..].iter().take_while(|&&x| x < value).count();
            right -= 1 + part[..right]
                .iter()
                .rev()
                .take_while(|&&x| x > value)
                .count();
            if left >= right {
                break;
            }
            part.swap(left, right);
            left += 1;
        }
        let (lower, upper) = part.split_at_mut(left.clamp(1, part.len() - 1));
        pending.extend([lower, upper]);
    }
    steps
}

#[test]
fn pivots_are_defeated_in_one_case_of_full_size() {
    let cases = format(
        "t;repeat t {;n;p[n];}",
        "1 <= t <= 100; 1 <= n <= 2000; sum(n) <= 2000; permutation(p)",
    );
    let steps = |pivot| move |input: &[u8]| quicksort_steps(&mut rows(input)[2], pivot);
    defeats(
        &cases,
        "middle-pivot",
        steps(|part| part[(part.len() - 1) / 2]),
    );
    let median = |part: &[i64]| {
        let mut three = [0, part.len() / 2, part.len() - 1].map(|at| part[at]);
        three.sort_unstable();
        three[1]
    };
    defeats(&cases, "median-of-three-up", steps(median));
    defeats(
        &cases,
        "middle-pivot-up",
        steps(|part| part[part.len() / 2]),
    );
    assert_eq!(
        rows(&killer(&cases, "organ-pipe"))[2][998..1002],
        [1997, 1999, 2000, 1998]
    );
}

/// Counts the keys that lookups pass in a table that grows as that of g++ does.
fn chained_steps(keys: impl Iterator<Item = i64>) -> usize {
    let (mut stored, mut chains, mut buckets) = (BTreeSet::new(), BTreeMap::new(), 13);
    let mut sizes = [29, 59, 127, 257, 541, 1109, 2357].into_iter();
    let mut look_up = |key| {
        if stored.insert(key) {
            *chains.entry(key % buckets).or_insert(0) += 1;
        }
        if stored.len() as i64 > buckets {
            (buckets, chains) = (sizes.next().unwrap(), BTreeMap::new());
            stored
                .iter()
                .for_each(|key| *chains.entry(key % buckets).or_insert(0) += 1);
        }
        chains[&(key % buckets)]
    };
    keys.map(&mut look_up).sum()
}

/// Counts the probes in a Python table of 4,096 slots that looks at `run` of them before each jump.
fn python_steps(keys: &[i64], run: usize) -> usize {
    let (mut table, mut steps) = (vec![None; 4096], 0);
    for &key in keys {
        let jumps = std::iter::successors(Some((key as usize, key as usize)), |(slot, rest)| {
            Some(((5 * slot + 1 + (rest >> 5)) % 4096, rest >> 5))
        });
        let mut probes = jumps.flat_map(|(slot, _)| (slot..slot + run).map(|slot| slot % 4096));
        let free = probes.find(|&slot| {
            steps += 1;
            table[slot].is_none_or(|held| held == key)
        });
        table[free.unwrap()] = Some(key);
    }
    steps
}

#[test]
fn keys_collide_in_each_kind_of_table() {
    let array = format("n;a[n]", "1 <= n <= 1500; abs(a) <= 10^9");
    let keys = |input: &[u8]| Vec::from_iter(rows(input)[1].iter().map(|key| key.abs()));
    defeats(&array, "collide-cpp", |input| {
        chained_steps(keys(input).into_iter())
    });
    defeats(&array, "collide-python-dict", |input| {
        python_steps(&keys(input), 1)
    });
    defeats(&array, "collide-python-set", |input| {
        python_steps(&keys(input), 10)
    });
    let hashes = |name, hash: fn(i64) -> i64| {
        BTreeSet::from_iter(
            keys(&killer(&array, name))
                .into_iter()
                .map(|key| hash(key) % 65536),
        )
    };
    assert_eq!(hashes("collide-low-bits", |key| key).len(), 1);
    assert_eq!(hashes("collide-java", |key| key ^ key >> 16).len(), 1);
    let sparse = keys(&killer(&array, "sparse"));
    assert_eq!((sparse[0], sparse[1499], sparse.iter().sum()), (1, 2, 3));
}

#[test]
fn queries_store_keys_and_then_name_each_once() {
    let queries = format(
        "q;repeat q { oneof {;1 x;2 y;3;} }",
        "1 <= q <= 2000; 1 <= x, y <= 10^18",
    );
    defeats(&queries, "fill-1-collide-cpp", |input| {
        chained_steps(rows(input).iter().filter_map(|row| row.get(1).copied()))
    });
    let rows = rows(&killer(&queries, "fill-1-rising-keys"));
    assert!((1..=1000).all(|at| rows[at] == [1, at as i64]));
    let named = BTreeSet::from_iter(rows[1001..].iter().filter_map(|row| row.get(1)));
    assert!(named.len() == 500 && named.iter().all(|&&key| key <= 1000));
}

#[test]
fn the_branch_that_adds_comes_first_and_repeats_keys_only_where_it_may() {
    let layout = "q;repeat q { oneof {;1 y;2 x;} }";
    for (word, may_repeat) in [("multiset", true), ("set", false)] {
        let queries = format(
            layout,
            &format!("1 <= q <= 2000; 1 <= x, y <= 10^7; {word}(x, y)"),
        );
        assert_eq!(
            names(&queries).contains(&"fill-2-one-key".to_owned()),
            may_repeat
        );
        for name in names(&queries) {
            assert_eq!(rows(&killer(&queries, &name))[1000][0], 2, "{name}");
        }
    }
}

#[test]
fn ranges_are_long_or_touch() {
    let queries = format(
        "n q;a[n];repeat q { l r }",
        "1 <= n, q <= 320; 0 <= a <= 1; 1 <= l <= r <= n",
    );
    let ranges = |name| rows(&killer(&queries, name)).split_off(2);
    assert!(
        ranges("ranges-nearly-whole")
            .iter()
            .all(|range| range[1] - range[0] >= 300)
    );
    assert!(ranges("ranges-nested").is_sorted_by(|a, b| a[0] <= b[0] && b[1] <= a[1]));
    assert!(ranges("ranges-touching")[..8].is_sorted_by(|a, b| a[1] == b[0]));
}

#[test]
fn strings_defeat_hashing_and_naive_search() {
    let search = format(
        "s;t",
        r#"chars(s, "a-z"); chars(t, "a-z"); 1 <= len(t) <= len(s) <= 1100"#,
    );
    let lines = |name| Vec::from_iter(text(&killer(&search, name)).lines().map(str::to_owned));
    let pair = lines("thue-morse-pair");
    for base in [31u64, 131, 1_000_003] {
        let step = |hash: u64, letter: u8| hash.wrapping_mul(base).wrapping_add(letter.into());
        assert_eq!(pair[0].bytes().fold(0, step), pair[1].bytes().fold(0, step));
    }
    assert_ne!(pair[0], pair[1]);
    assert_eq!(
        lines("near-match"),
        ["a".repeat(1100), "a".repeat(549) + "b"]
    );
    assert!(lines("fibonacci-word")[0].starts_with("abaababaabaababaababa"));
    assert!(lines("nested-borders")[0].starts_with("abacabadabacabae"));
}

#[test]
fn single_numbers_take_each_hard_value_in_range() {
    let single = format("n", "1 <= n <= 10^18");
    let values = BTreeMap::from_iter(single.killers().iter().map(|shape| {
        let input = single.edge(shape, &mut rng(1)).unwrap();
        (shape.name().to_owned(), rows(&input)[0][0])
    }));
    for (name, value) in [
        ("large-prime", 999_999_999_999_999_989),
        ("prime-square", 999_999_937 * 999_999_937),
        ("strong-pseudoprime", 341_550_071_728_321),
        ("square-minus-1", 999_999_999_999_999_999),
        ("two-to-53-plus-1", 9_007_199_254_740_993),
    ] {
        assert_eq!(values[name], value, "{name}");
    }
    let small = format("n", "1 <= n <= 10^5");
    assert_eq!(text(&killer(&small, "carmichael")), "1729\n");
    let composite = rows(&killer(&small, "highly-composite"))[0][0];
    assert_eq!((1..=composite).filter(|d| composite % d == 0).count(), 128);
    assert!(!names(&small).iter().any(|name| name.starts_with("two-to")));
}

#[test]
fn a_corridor_winds_between_the_markers() {
    let maze = format(
        "h w;repeat h { g }",
        r##"2 <= h <= 6; 2 <= w <= 4; chars(g, ".#AB"); len(g) == w; count(g, "A") == 1; count(g, "B") == 1"##,
    );
    assert_eq!(
        text(&killer(&maze, "corridor")),
        "6 4\nA...\n###.\n....\n.###\n....\n###B\n"
    );
    let heights = format("h w;repeat h { a[w] }", "1 <= h, w <= 4; 1 <= a <= 99");
    assert_eq!(
        rows(&killer(&heights, "winding-slope"))[1..3],
        [[1, 2, 3, 4], [8, 7, 6, 5]]
    );
}

#[test]
fn points_are_collinear_and_circles_touch() {
    let circles = format(
        "n;repeat n { x y r }",
        "1 <= n <= 100; abs(x), abs(y) <= 999; 1 <= r <= 50",
    );
    let line = rows(&killer(&circles, "points-collinear")).split_off(1);
    assert!(line.len() == 100 && line.iter().all(|circle| circle[0] == circle[1]));
    let touching = rows(&killer(&circles, "points-touching"));
    assert!(touching.contains(&vec![-999, -999, 1]) && touching.contains(&vec![-997, -999, 1]));
}

#[test]
fn every_listed_killer_can_be_made() {
    for (layout, constraints, fewest) in [
        (
            "n m;repeat m { u v w }",
            "2 <= n, m <= 90; acyclic(n, u, v); 1 <= w <= 999",
            9,
        ),
        (
            "n m s t;repeat m { u v }",
            "2 <= n, m <= 90; 1 <= v < u <= n; 1 <= s, t <= n; s != t",
            7,
        ),
        ("n;a[n]", "1 <= n <= 90; 1 <= a <= 10^9; increasing(a)", 2),
        ("n;a[n]", "1 <= n <= 90; 1 <= a <= 10^30; distinct(a)", 5),
        ("repeat until eof { x }", "-10^5 <= x <= -5", 5),
        (
            "a b c d e f",
            "abs(a), abs(b), abs(c), abs(d), abs(e), abs(f) <= 100",
            8,
        ),
        (
            "n k;s;a[n];repeat n-1 { u v };repeat n { x y }",
            r#"2 <= n <= 90; 1 <= k, a, x, y <= 10^12; tree(n, u, v); chars(s, "ab"); len(s) == n"#,
            30,
        ),
    ] {
        let format = format(layout, constraints);
        let killers = format.killers();
        assert!(killers.len() >= fewest, "{layout}: {:?}", names(&format));
        let mut taken = BTreeSet::from_iter(
            format
                .plain_shapes()
                .iter()
                .map(|shape| shape.name().to_owned()),
        );
        for shape in &killers {
            assert!(taken.insert(shape.name().to_owned()));
            assert!(
                format.edge(shape, &mut rng(2)).is_ok(),
                "{layout}: {}",
                shape.name()
            );
        }
    }
}
