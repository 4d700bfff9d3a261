//! Seeded properties over random formats and random bytes.

use super::shrinking::shrunk;
use super::{rng, split, try_format};
use crate::input::arithmetic::Op;
use crate::input::choices::Choices;
use crate::input::interval::Interval;
use crate::input::{FormatPart, Rng, Scale};

/// Layout fragments with the constraints that they need, then some that they may get. `@` stands for a
/// suffix that keeps names apart, and `n` for a size from the first line of the enclosing block.
const PARTS: [(&str, &str, &str); 10] = [
    (
        "x@ y@",
        "-20 <= x@, y@ <= 50",
        "x@ < y@; x@ != y@; x@ * y@ <= n; x@ % 3 == 1; abs(x@ - y@) >= n; x@ == 0 or y@ > 9",
    ),
    (
        "a@[n as j@]",
        "-3 <= a@ <= 30",
        "distinct(a@); sorted(a@); increasing(a@); a@ <= n; a@[j@] != a@[j@-1]; sum(a@) <= 90; count(a@ > 0 per n) <= 2",
    ),
    (
        "p@[n as j@]",
        "permutation(p@)",
        "p@[1] == 1; sorted(p@); p@[j@] <= j@ + 5",
    ),
    (
        "repeat n-1 { u@ v@ }",
        "tree(n, u@, v@)",
        "u@ < v@; 0 <= u@, v@; simple(n, u@, v@)",
    ),
    (
        "m@;repeat m@ { u@ v@ }",
        "0 <= m@ <= 25; simple(n, u@, v@)",
        "connected(n, u@, v@); u@ > v@; sum(m@) <= 40",
    ),
    (
        "w@;repeat n { g@ }",
        "1 <= w@ <= 6; chars(g@, \"a-c\"); len(g@) == w@",
        "count(g@, \"c\" per n) == 1; sorted(g@); g@[1][1] == \"a\"; n * w@ <= 20",
    ),
    (
        "s@",
        "matches(s@, \"[xy]+(=[0-9])?\"); len(s@) <= 12",
        "len(s@) >= n; sum(len(s@)) <= 30",
    ),
    (
        "q@;repeat q@ { oneof {;1 l@ r@;\"add\" l@ k@ b@[k@];3;} }",
        "0 <= q@, k@ <= 6; 1 <= l@ <= r@ <= n; 0 <= b@ <= 9",
        "l@ != r@; distinct(b@); sum(k@) <= 7; sorted(l@)",
    ),
    (
        "repeat c@ until \"0 0\" { e@ f@ }",
        "0 <= e@, f@ <= 3; c@ <= 9",
        "distinct(e@, f@); e@ <= f@; c@ >= n / 2",
    ),
    (
        "(d@ z@)[2]",
        "decimals(d@, 2); -1 <= d@ <= 1; 0 <= z@ <= 10^20",
        "d@ != 0; d@ * n < 0.5; increasing(z@)",
    ),
];

pub fn random_format(rng: &mut Rng) -> (String, String) {
    let mut layout = "n".to_owned();
    let mut constraints = format!("{} <= n <= {}", rng.below(3), 3 + rng.below(12));
    for suffix in 0..=rng.below(3) {
        let (lines, needed, optional) = rng.one_of(&PARTS);
        let chosen: Vec<_> = split(optional)
            .into_iter()
            .filter(|_| rng.one_in(4))
            .collect();
        layout += &format!(";{lines}").replace('@', &suffix.to_string());
        constraints += &format!(";{needed};{}", chosen.join(";")).replace('@', &suffix.to_string());
    }
    if rng.one_in(3) {
        layout = format!("t;repeat t {{;{layout};}}");
        constraints += rng.one_of(&[";1 <= t <= 4", ";0 <= t <= 5; sum(n) <= 16"]);
    }
    (layout, constraints)
}

pub fn mutated(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(3) {
        let at = rng.index(bytes.len() + 1);
        let any = rng.below(256) as u8;
        let pool = [
            any,
            rng.one_of(b" \n-019"),
            rng.one_of(b"n;,[](){}\"^*/%<="),
        ];
        let removed = at..bytes.len().min(at + rng.index(3));
        bytes.splice(removed, [rng.one_of(&pool)].repeat(rng.index(3)));
    }
    bytes
}

#[test]
fn whatever_is_generated_or_shrunk_validates() {
    let (mut parsed, mut made) = (0, 0);
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let (layout, constraints) = random_format(rng);
        let Ok(format) = try_format(&layout, &constraints) else {
            continue;
        };
        parsed += 1;
        let mut inputs: Vec<_> = format
            .plain_shapes()
            .iter()
            .filter_map(|shape| format.edge(shape, rng).ok())
            .collect();
        inputs.extend(
            [Scale::Tiny, Scale::Small, Scale::Full]
                .iter()
                .flat_map(|&scale| format.probe(scale, rng)),
        );
        let Ok(random) = format.random(seed as u32, rng) else {
            continue;
        };
        made += 1;
        inputs.extend(format.nearby(&random, 1));
        for input in &inputs {
            assert_eq!(format.validate(input), Ok(()), "{layout} | {constraints}");
        }
        let longer = [&random[..], b"?\n"].concat();
        assert!(
            format.validate(&longer).is_err(),
            "{layout} | {constraints}"
        );
        let keeps_half = |candidate: &[u8]| 2 * candidate.len() >= random.len();
        assert_eq!(
            format.validate(shrunk(&format, &random, 60, keeps_half).as_bytes()),
            Ok(())
        );
    }
    assert!(
        parsed >= 140 && made * 100 >= parsed * 97,
        "{parsed} parsed, {made} made"
    );
}

#[test]
fn damaged_inputs_get_a_verdict_within_the_file() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let (layout, constraints) = random_format(rng);
        let Ok(format) = try_format(&layout, &constraints) else {
            continue;
        };
        let valid = format.probe(Scale::Small, rng).unwrap_or_default();
        for _ in 0..100 {
            let input = mutated(&valid, rng);
            let Err(violation) = format.validate(&input) else {
                accepted += 1;
                continue;
            };
            refused += 1;
            let crate::input::Violation::At { line, message } = &violation else {
                panic!("{violation}");
            };
            assert!((1..=input.split(|&c| c == b'\n').count()).contains(line));
            let is_printable = |c: u8| (b' '..=b'~').contains(&c);
            assert!(message.bytes().all(is_printable), "{violation}");
        }
    }
    assert!(
        accepted > 800 && refused > 12_000,
        "{accepted} accepted, {refused} refused"
    );
}

#[test]
fn damaged_formats_get_an_error_within_their_text() {
    let (mut layouts, mut rules) = (0, 0);
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let (mut layout, mut constraints) = random_format(rng);
        let victim = if rng.one_in(3) {
            &mut layout
        } else {
            &mut constraints
        };
        *victim = String::from_utf8_lossy(&mutated(victim.as_bytes(), rng)).into_owned();
        if let Err(error) = try_format(&layout, &constraints) {
            let (source, refused) = match error.origin {
                FormatPart::Layout => (&*layout, &mut layouts),
                FormatPart::Constraint(index) => (split(&constraints)[index], &mut rules),
            };
            *refused += 1;
            assert!(
                source.get(error.span.clone()).is_some(),
                "{source}: {error:?}"
            );
        }
    }
    assert!(
        layouts > 700 && rules > 1500,
        "{layouts} layouts and {rules} constraints refused"
    );
}

/// Ranges that were too narrow would refuse sound formats and hide bounds.
#[test]
fn reasoning_about_ranges_loses_no_solution() {
    fn expression(depth: u32, rng: &mut Rng) -> String {
        if depth == 0 {
            return rng
                .one_of(&["a", "b", "a", "b", "0", "1", "2", "3", "(-2)"])
                .to_owned();
        }
        let [x, y] = [rng.below(depth.into()), 0].map(|depth| expression(depth as u32, rng));
        match rng.one_of(&["+", "-", "*", "/", "%", "^", "min", "max", "abs"]) {
            "abs" => format!("abs({x})"),
            name @ ("min" | "max") => format!("{name}({x}, {y})"),
            operator => format!("({x} {operator} {y})"),
        }
    }
    let (mut compared, mut refused, mut partly_true) = (0, 0, 0);
    for seed in 0..1500 {
        let rng = &mut rng(seed);
        let rule = format!(
            "{} {} {}",
            expression(2, rng),
            rng.one_of(&["<=", "<", "==", "!="]),
            expression(1, rng)
        );
        let lo = rng.one_of(&[-5, 0, 1]);
        // Behind an escape that can always be taken, the rule narrows nothing and is only evaluated.
        let Ok(judge) = try_format("a b e", &format!("-5 <= a, b, e <= 6; e == 1 or {rule}"))
        else {
            continue;
        };
        let pairs = (lo..=6).flat_map(|a| (lo..=6).map(move |b| [a, b]));
        let solutions: Vec<_> = pairs
            .clone()
            .filter(|[a, b]| judge.validate(format!("{a} {b} 0\n").as_bytes()).is_ok())
            .collect();
        match try_format("a b", &format!("{lo} <= a, b <= 6; {rule}")) {
            Err(error) => {
                assert!(solutions.is_empty(), "{rule}: {error}");
                refused += 1;
            }
            Ok(format) => {
                let inside = |pair: &[i128; 2]| {
                    format
                        .model
                        .vars
                        .iter()
                        .zip(pair)
                        .all(|(var, &v)| var.range.contains(v))
                };
                assert!(solutions.iter().all(inside), "{rule} from {lo}");
                compared += 1;
                partly_true += usize::from((1..pairs.count()).contains(&solutions.len()));
            }
        }
    }
    assert!(
        compared > 800 && partly_true > 600 && refused > 200,
        "{compared} compared, {partly_true} partly true, {refused} refused"
    );
}

#[test]
fn interval_arithmetic_covers_every_result() {
    let rng = &mut rng(1);
    let mut defined = 0;
    for _ in 0..20_000 {
        let op = rng.one_of(&[
            Op::Add,
            Op::Sub,
            Op::Mul,
            Op::Div,
            Op::Mod,
            Op::Pow,
            Op::Le,
            Op::Eq,
        ]);
        let [x, y] = [(); 2].map(|()| rng.uniform(Interval::new(-9, 9)));
        let [a, b] = [x, y].map(|v| {
            Interval::new(
                v - rng.one_of(&[0, 1, 5, 1 << 126]),
                v + rng.one_of(&[0, 1, 5, 1 << 126]),
            )
        });
        if let Some(value) = op.apply(x, y) {
            assert!(
                Interval::apply(op, a, b).contains(value),
                "{a:?} {op:?} {b:?}"
            );
            defined += 1;
        }
    }
    assert!(defined > 18_000, "{defined} results");
}
