//! The input language against loops written for one format, and against itself at ten times the size.

use std::hint::black_box;

use hideseek::input::{Format, Rng};
use rand::{Rng as _, SeedableRng};

use crate::measure::{Bench, in_turns, row};

const MILLION: usize = 1_000_000;
const ARRAY: &str = "n\na[n]";
const TREE: &str = "n\nrepeat n-1 {\nu v\n}";

fn format(layout: &str, constraints: &str) -> Format {
    Format::parse(layout, &constraints.split(';').collect::<Vec<_>>()).unwrap()
}

/// Generates, which includes validating, the full-size random shape.
fn generate(format: &Format, at_least: usize) {
    let shapes = format.shapes();
    let shape = shapes
        .iter()
        .find(|shape| shape.name().ends_with("random"))
        .expect("there is a random shape");
    let input = format.edge(shape, &mut Rng::seed_from_u64(1)).unwrap();
    assert!(
        input.len() > 5 * at_least,
        "{} is not full size",
        shape.name()
    );
}

fn below(rng: &mut Rng, bound: usize) -> usize {
    ((u128::from(rng.next_u64()) * bound as u128) >> 64) as usize
}

fn print(text: &mut Vec<u8>, value: usize, end: u8) {
    text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    text.push(end);
}

fn numbers(text: &[u8]) -> impl Iterator<Item = usize> {
    let digit = |value: usize, byte: &u8| {
        assert!(byte.is_ascii_digit());
        value * 10 + usize::from(byte - b'0')
    };
    text[..text.len() - 1]
        .split(|&byte| byte <= b' ')
        .map(move |token| token.iter().fold(0, digit))
}

fn plain_array() {
    let (mut rng, mut text) = (Rng::seed_from_u64(1), Vec::new());
    (0..MILLION).for_each(|_| print(&mut text, 1 + below(&mut rng, 1_000_000_000), b' '));
    assert_eq!(
        numbers(black_box(&text))
            .filter(|value| (1..=1_000_000_000).contains(value))
            .count(),
        MILLION
    );
}

fn shuffled(rng: &mut Rng, count: usize) -> Vec<u32> {
    let mut order: Vec<u32> = (1..=count as u32).collect();
    (1..count)
        .rev()
        .for_each(|at| order.swap(at, below(rng, at + 1)));
    order
}

fn plain_tree() {
    let (mut rng, mut text) = (Rng::seed_from_u64(1), Vec::new());
    let label = shuffled(&mut rng, MILLION);
    for vertex in shuffled(&mut rng, MILLION - 1) {
        print(
            &mut text,
            label[below(&mut rng, vertex as usize)] as usize,
            b' ',
        );
        print(&mut text, label[vertex as usize] as usize, b'\n');
    }
    let mut parent: Vec<u32> = (0..=MILLION as u32).collect();
    let root = |parent: &mut [u32], mut vertex: usize| {
        while parent[vertex] as usize != vertex {
            parent[vertex] = parent[parent[vertex] as usize];
            vertex = parent[vertex] as usize;
        }
        vertex
    };
    let mut ends = numbers(black_box(&text));
    while let (Some(u), Some(v)) = (ends.next(), ends.next()) {
        let (u, v) = (root(&mut parent, u), root(&mut parent, v));
        assert_ne!(u, v);
        parent[v] = u as u32;
    }
}

pub fn against_plain_loops(_: &Bench) {
    let array = format(ARRAY, "n == 10^6;1 <= a <= 10^9");
    let tree = format(TREE, "n == 10^6;1 <= u, v <= n;tree(n, u, v)");
    let [ours, plain, our_tree, their_tree] = in_turns(
        9,
        [
            &mut || generate(&array, MILLION),
            &mut plain_array,
            &mut || generate(&tree, MILLION),
            &mut plain_tree,
        ],
    );
    let measured = format!("{:.1}× and {:.1}×", ours / plain, our_tree / their_tree);
    row(
        "Generating and validating 10^6 integers, and a 10^6-vertex tree",
        "within 3× of a plain Rust loop",
        &measured,
    );
}

pub fn growth(_: &Bench) {
    let kinds = [
        ("tree", TREE, "n == SIZE;1 <= u, v <= n;tree(n, u, v)"),
        (
            "connected simple graph",
            "n m\nrepeat m {\nu v\n}",
            "m == SIZE;n == SIZE / 2;1 <= u, v <= n;simple(n, u, v);connected(n, u, v)",
        ),
        (
            "distinct array",
            ARRAY,
            "n == SIZE;1 <= a <= 10^9;distinct(a)",
        ),
    ];
    let ratios = kinds.map(|(name, layout, constraints)| {
        let [small, large] = [200_000, 2_000_000]
            .map(|size: usize| format(layout, &constraints.replace("SIZE", &size.to_string())));
        let [short, long] = in_turns(
            9,
            [&mut || generate(&small, 200_000), &mut || {
                generate(&large, 2_000_000)
            }],
        );
        format!("{name}: {:.1}×", long / short)
    });
    row(
        "Generating 2,000,000 elements against 200,000",
        "at most 15× the time",
        &ratios.join(", "),
    );
}
