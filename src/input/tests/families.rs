//! The catalogue, and the families with parameters: sizes, values, trees, queries, points and mazes.

use std::collections::{BTreeMap, BTreeSet};

use super::{edge, format, rng, rows, text};
use crate::input::draw::TreeShape;
use crate::input::{Dictionary, Family, Format};

const TREE_QUERIES: &str = "n q;repeat n-1 { u v };repeat q { s t }";
const TREE_RULES: &str = "2 <= n, q <= 600; tree(n, u, v); 1 <= s, t <= n";

/// Makes every shape whose name starts with `prefix`.
fn all_named(format: &Format, prefix: &str) -> Vec<Vec<Vec<i64>>> {
    let mut shapes = format.shapes();
    shapes.retain(|shape| shape.name().starts_with(prefix));
    let made = shapes.iter().zip(0..);
    made.map(|(shape, seed)| rows(&format.edge(shape, &mut rng(seed)).unwrap()))
        .collect()
}

/// Returns the parent of each vertex under vertex 1, and the vertices from the top down.
fn rooted(edges: &[Vec<i64>]) -> (Vec<usize>, Vec<usize>) {
    let mut neighbours = vec![Vec::new(); edges.len() + 2];
    for edge in edges {
        neighbours[edge[0] as usize].push(edge[1] as usize);
        neighbours[edge[1] as usize].push(edge[0] as usize);
    }
    let (mut parents, mut order) = (vec![0; neighbours.len()], vec![1]);
    for next in 0..=edges.len() {
        let vertex = order[next];
        for &other in &neighbours[vertex] {
            if other != parents[vertex] {
                parents[other] = vertex;
                order.push(other);
            }
        }
    }
    (parents, order)
}

/// Counts the light edges on the routes of all queries, where the smallest child is taken as heavy.
fn light_edges_under_the_wrong_rule(input: &[u8]) -> usize {
    let rows = rows(input);
    let (edges, queries) = rows[1..].split_at(rows[0][0] as usize - 1);
    let (parents, order) = rooted(edges);
    let (mut sizes, mut heavy) = (vec![1; parents.len()], BTreeMap::new());
    for &vertex in order.iter().rev() {
        sizes[parents[vertex]] += sizes[vertex];
        let child = heavy.entry(parents[vertex]).or_insert(vertex);
        if sizes[vertex] < sizes[*child] {
            *child = vertex;
        }
    }
    let mut steps = 0;
    for query in queries {
        let [mut lower, mut other] = [query[0] as usize, query[1] as usize];
        while lower != other {
            if sizes[lower] > sizes[other] {
                (lower, other) = (other, lower);
            }
            steps += usize::from(heavy[&parents[lower]] != lower);
            lower = parents[lower];
        }
    }
    steps
}

#[test]
fn the_first_tree_is_deep_and_bushy_and_its_queries_span_it() {
    let tree = format(TREE_QUERIES, TREE_RULES);
    let shapes = tree.shapes();
    let first = (shapes.iter()).find(|it| it.family == Family::Trees && it.is_large());
    let input = tree.edge(first.unwrap(), &mut rng(1)).unwrap();
    // The spine has 300 forks, of which random queries would pass a third.
    assert!(light_edges_under_the_wrong_rule(&input) > 600 * 200);
    assert!(light_edges_under_the_wrong_rule(&edge(&tree, "max-random")) < 600 * 20);
}

#[test]
fn queries_are_aimed_in_a_list_of_parents_and_keep_their_order() {
    let tree = format(
        "n q;p[n-1 as i];repeat q { u v }",
        "2 <= n, q <= 600; 0 <= p < i; tree(n, i, p); 0 <= u < v < n",
    );
    let queries = rows(&edge(&tree, "max-ordered-path")).split_off(2);
    assert!(queries.iter().filter(|it| it[1] - it[0] > 540).count() > 400);
}

#[test]
fn any_parameters_give_a_tree_of_the_right_size() {
    let rng = &mut rng(1);
    for vertices in 1..400 {
        let shape = TreeShape::random(rng).varied(rng);
        let parents = shape.parents(vertices);
        assert_eq!(parents.len(), vertices as usize, "{shape:?}");
        let mut hung = parents.iter().zip(0..).skip(1);
        assert!(hung.all(|(&parent, child)| parent < child), "{shape:?}");
    }
}

#[test]
fn rules_that_force_one_tree_leave_one_shape_of_it() {
    for rule in ["v == u + 1", "u == 1", "u == v / 2"] {
        let forced = format(TREE_QUERIES, &format!("{TREE_RULES}; {rule}"));
        assert_eq!(rows(&edge(&forced, "max-random"))[0], [600, 600], "{rule}");
        let mut shapes = forced.shapes();
        shapes.retain(|it| it.family == Family::Trees && it.is_large());
        assert_eq!(shapes.len(), 1, "{rule}");
    }
}

#[test]
fn sizes_and_lone_numbers_are_drawn_each_on_its_own() {
    let two = format("n m k;a[n];b[m]", "1 <= n, m, k <= 9000; 1 <= a, b <= 9");
    let heads: Vec<_> = all_named(&two, "sizes-")
        .into_iter()
        .map(|mut it| it.remove(0))
        .collect();
    let is_between = |size: i64| (500..8500).contains(&size);
    assert!(heads.iter().any(|it| it[..2].contains(&9000)), "{heads:?}");
    assert!(heads.iter().any(|it| it[..2].contains(&1)), "{heads:?}");
    assert!(
        heads
            .iter()
            .any(|it| is_between(it[0]) && is_between(it[1])),
        "{heads:?}"
    );
    assert!(
        [1, 9000].iter().all(|&k| heads.iter().any(|it| it[2] == k)),
        "{heads:?}"
    );
    let one = format("n;a[n]", "1 <= n <= 9000; 1 <= a <= 9");
    let tenths: BTreeSet<_> = all_named(&one, "sizes-")
        .iter()
        .map(|it| it[0][0] / 900)
        .collect();
    assert!(tenths.len() >= 6, "{tenths:?}");
}

#[test]
fn values_come_from_a_narrow_range_or_are_scaled_up() {
    let array = format("n;a[n]", "1 <= n <= 500; abs(a) <= 10^9");
    let values = |name| Vec::from_iter(BTreeSet::from_iter(rows(&edge(&array, name)).remove(1)));
    let close = values("max-close-values");
    assert_eq!((close.len(), close[4] - close[0]), (5, 4));
    assert_eq!(
        values("max-scaled"),
        Vec::from_iter((-4..=4).map(|it| it * 250_000_000))
    );
}

#[test]
fn scaled_figures_put_a_point_on_a_segment_where_doubles_miss_it() {
    let segments = format("a b c d;e f g h", "-10^6 <= a, b, c, d, e, f, g, h <= 10^6");
    let is_misjudged = |rows: &&Vec<Vec<i64>>| {
        let (run, rise) = (rows[0][2] - rows[0][0], rows[0][3] - rows[0][1]);
        let (x, y) = (rows[1][0] - rows[0][0], rows[1][1] - rows[0][1]);
        run != 0 && run * y == rise * x && rise as f64 / run as f64 * x as f64 != y as f64
    };
    assert!(
        all_named(&segments, "points-scaled")
            .iter()
            .filter(is_misjudged)
            .count()
            >= 2
    );
}

#[test]
fn points_lie_on_slanted_lines_or_in_clusters() {
    let points = format(
        "n;repeat n { x y }",
        "1 <= n <= 600; abs(x), abs(y) <= 10^9; distinct(x, y)",
    );
    let crossing = rows(&edge(&points, "points-lines")).split_off(1);
    let cross = |a: &Vec<i64>, b: &Vec<i64>| a[0] * b[1] - a[1] * b[0];
    let on_first = crossing.iter().filter(|it| cross(it, &crossing[0]) == 0);
    assert!((290..=310).contains(&on_first.count()) && !crossing[0].contains(&0));
    let clusters = rows(&edge(&points, "points-clusters")).split_off(1);
    assert!(clusters.iter().flatten().all(|it| it.abs() > 999_999_980));
}

/// Returns the corners of the convex hull, in order.
fn hull(points: &[Vec<i64>]) -> Vec<[i64; 2]> {
    let mut points = Vec::from_iter(points.iter().map(|it| [it[0], it[1]]));
    points.sort_unstable();
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut half: Vec<[i64; 2]> = Vec::new();
        for &[x, y] in &points {
            while let [.., a, b] = half[..]
                && (b[0] - a[0]) * (y - a[1]) <= (b[1] - a[1]) * (x - a[0])
            {
                half.pop();
            }
            half.push([x, y]);
        }
        hull.extend(&half[1..]);
        points.reverse();
    }
    hull
}

#[test]
fn many_cases_are_convex_and_their_distances_rise_more_than_once() {
    let cases = |bound: &str| {
        let sizes = "1 <= t, n <= 10^4; sum(n) <= 4800";
        let rules = format!("{sizes}; abs(x), abs(y) <= {bound}; distinct(x, y)");
        let points = format("t;repeat t {;n;repeat n { x y };}", &rules);
        let rows = rows(&edge(&points, "points-many-polygons"));
        Vec::from_iter(rows[1..].chunks(25).map(|case| hull(&case[1..])))
    };
    let has_three_peaks = |hull: &&Vec<[i64; 2]>| {
        hull.iter().enumerate().any(|(at, from)| {
            let others = hull.iter().cycle().skip(at).take(hull.len() + 1);
            let square = |to: &[i64; 2]| (to[0] - from[0]).pow(2) + (to[1] - from[1]).pow(2);
            let distances = Vec::from_iter(others.map(square));
            let peaks = distances.windows(3).filter(|it| it[1] > it[0].max(it[2]));
            peaks.count() >= 3
        })
    };
    let hulls = cases("10^9");
    assert_eq!(hulls.len(), 200);
    assert!(hulls.iter().filter(|it| it.len() == 24).count() > 100);
    // On an ellipse they have at most two.
    let peaked = hulls.iter().filter(has_three_peaks).count();
    assert!(peaked > 40, "{peaked}");
    assert_eq!(cases("100").len(), 200);
}

#[test]
fn a_corridor_joins_ends_that_are_given_as_coordinates() {
    let maze = format(
        "h w;repeat h { g };a b;c d",
        r##"2 <= h <= 5; 2 <= w <= 4; chars(g, ".#"); len(g) == w; 1 <= a, c <= h; 1 <= b, d <= w; g[a][b] == "."; g[c][d] == ".""##,
    );
    assert_eq!(
        text(&edge(&maze, "corridor")),
        "5 4\n....\n###.\n....\n.###\n....\n1 1\n5 4\n"
    );
}

#[test]
fn a_climb_varies_the_parameters_of_the_families() {
    let changes = |layout, constraints, name| {
        let (format, rng) = (format(layout, constraints), &mut rng(1));
        let mut shape = format
            .shapes()
            .into_iter()
            .find(|it| it.name() == name)
            .unwrap();
        let mut words = String::new();
        for _ in 0..40 {
            shape = format.varied(&shape, &Dictionary::default(), rng);
            assert!(format.edge(&shape, rng).is_ok(), "{}", shape.describe());
            words += &shape.describe();
        }
        words
    };
    let tree = changes(TREE_QUERIES, TREE_RULES, "max-caterpillar");
    assert!(
        ["a spine of", "queries within", "other sizes"]
            .iter()
            .all(|it| tree.contains(it))
    );
    let points = changes(
        "n;repeat n { x y }",
        "1 <= n <= 99; abs(x), abs(y) <= 999",
        "points-lines",
    );
    assert!(points.contains(" clusters"));
    let maze = changes(
        "h w;repeat h { a[w] }",
        "1 <= h, w <= 9; 0 <= a <= 1",
        "maze",
    );
    assert!(maze.contains("% floor"));
}

#[test]
fn one_small_graph_is_a_ring_through_all_vertices() {
    for (layout, rules, length) in [
        (
            "n m;repeat m { u v }",
            "1 <= n, m <= 999; simple(n, u, v)",
            7,
        ),
        (
            "n m;repeat m { u v }",
            "1 <= n, m <= 999; digraph(n, u, v)",
            7,
        ),
        ("m;repeat m { u v }", "0 <= m <= 36; simple(9, u, v)", 9),
    ] {
        let rows = rows(&edge(&format(layout, rules), "small-ring"));
        let mut ends = rows[1..].concat();
        ends.sort_unstable();
        assert_eq!(
            ends,
            Vec::from_iter((1..=length).flat_map(|it| [it; 2])),
            "{rules}"
        );
    }
}
