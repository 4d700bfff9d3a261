//! Holds the C++ validator against ours, on generated inputs and on damaged ones.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::properties::{mutated, random_format};
use super::relations::{BUILT, CHECKED, KEYED, TOO_MANY_PAIRS, crowded};
use super::{format, plain, rng, try_format};
use crate::input::choices::Choices;
use crate::input::cpp::{Library, namespace};
use crate::input::{Format, Rng, Scale, ValidatorProtocol, cpp_validator, words};

/// Each has a layout, constraints that bound it, and constraints that are each tried on top.
const FORMATS: &[(&str, &str, &[&str])] = &[
    (
        "a b c",
        "abs(a), abs(b), abs(c) <= 10^30",
        &[
            "a*b <= c*c",
            "a*b % c % 3 != 1",
            "a*a*b / c % 5 <= 2",
            "a*b / c * c + a*b % c == b*a and a != 0",
            "gcd(a*b, c*c) % 2 == 0",
            "max(a*b, c) - min(a*c, b) >= abs(b*c)",
            "a^3 + b^3 <= c^3",
            "not prime(a) and not prime(b - 1)",
        ],
    ),
    (
        "a b c",
        "-6 <= a, b, c <= 45",
        &[
            "a / b <= c",
            "a % b != c % 2",
            "a^b >= c^c",
            "(a^c)^c % 7 != 1",
            "a - (b - c) > 2 * (a + b)",
            "gcd(a, b, c) == 1",
            "prime(a) or b in {1, 2, 5} and c > a",
        ],
    ),
    ("p", "2^61 - 3 <= p <= 2^61 + 20", &["prime(p)"]),
    ("p", "2^89 - 3 <= p <= 2^89 + 3", &["prime(p)"]),
    ("p", "3215031749 <= p <= 3215031752", &["not prime(p)"]),
    (
        "n;repeat n as i { i x y x }",
        "0 <= n <= 3; decimals(x, 2); decimals(y, 18); abs(x), abs(y) <= 2",
        &["x <= y", "sum(x) <= 0.5"],
    ),
    (
        "n;repeat n as i { d[n as j] }",
        "1 <= n <= 3; 0 <= d <= 3",
        &[
            "d[i][j] == d[j][i]",
            "d[i-1][j+1] != d[i][j] or d[d][1] == 0",
            "count(d == 0 per i) <= 1",
            "distinct(d per i)",
        ],
    ),
    (
        "n;\"\";repeat n as i { g };s s;t",
        "1 <= n <= 3; chars(g, s, \"ab?\"); matches(t, \"(a|b )*\"); 0 <= len(g), len(t) <= 3; len(s) <= 2",
        &[
            "g != s and t != \"a\"",
            "g[i][2] != g[i-1][1]",
            "count(g, \"a?\") <= 3",
            "s in g",
            "increasing(g)",
        ],
    ),
    (
        "repeat until \"0\" { k a[k] };repeat r until eof { oneof {;x \"a\";m b[m] \"b\";x y z;} }",
        "0 <= k, m, x, y, z, a, b <= 3; r <= 4",
        &["x <= y <= z", "sum(b) + sum(a) != 3"],
    ),
    (
        "int EOF linux y1 Loop1 std;Other[int];time",
        "0 <= int, EOF, linux, y1, Loop1, std, Other, time <= 3",
        &["time not in Other"],
    ),
    (
        r#""??/" "*/" "%s\\" "\"" n;s"#,
        r#"0 <= n <= 3; chars(s, "'\\\"?/"); len(s) <= 3"#,
        &[r#"s != "??/""#, "n ≠ 2", r"$n \le 1$"],
    ),
];

/// Compiles a program, or says that the test is skipped.
fn compile(source: &str) -> Option<TempDir> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("main.cpp"), source).unwrap();
    let mut compiler = Command::new("g++");
    compiler.args("-std=c++17 -O0 -Wall -Wextra -Werror main.cpp -o main".split(' '));
    let Ok(output) = compiler.current_dir(&folder).output() else {
        eprintln!("skipped: g++ is not installed");
        return None;
    };
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors:.4000}");
    Some(folder)
}

fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> Output {
    fs::write(folder.join("input"), input).unwrap();
    let mut program = Command::new(folder.join("main"));
    program.stdin(File::open(folder.join("input")).unwrap());
    program.args(arguments).output().unwrap()
}

/// Changes a value or a line. Unlike a change of bytes, this mostly leaves the input readable.
fn damaged(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let words = |line: &str| Vec::from_iter(line.split(' ').map(str::to_owned));
    let mut lines = Vec::from_iter(String::from_utf8_lossy(input).lines().map(words));
    if lines.is_empty() {
        return b"\n".to_vec();
    }
    let [line, other] = [0; 2].map(|_| rng.index(lines.len()));
    let [at, from] = [line, other].map(|line| rng.index(lines[line].len()));
    let word = lines[line][at].clone();
    match (rng.below(8), word.parse::<i128>()) {
        (0, _) => lines.swap(line, other),
        (1, _) => lines[line] = lines[other].clone(),
        (2, _) => lines[line].reverse(),
        (3, _) => lines[line][at] = lines[other][from].clone(),
        (4, _) => {
            let forms = ["0@", "-@", "+@", "@.", "@.0", "@0", "@ ", "@\r", "@\t", ""];
            lines[line][at] = rng.one_of(&forms).replace('@', &word);
        }
        (_, Ok(number)) => lines[line][at] = (number + rng.one_of(&[-2, -1, 1, 2])).to_string(),
        _ => {
            let mut letters = Vec::from_iter(word.chars());
            rng.shuffle(&mut letters);
            lines[line][at] = String::from_iter(letters);
        }
    }
    let lines = lines.iter().map(|line| line.join(" ") + "\n");
    String::from_iter(lines).into_bytes()
}

/// A case is a format, and another with the same layout whose inputs are tried on it too.
struct Case {
    name: String,
    format: Format,
    looser: Option<Format>,
}

impl Case {
    fn new(layout: &str, constraints: &str) -> Self {
        Self {
            name: format!("{layout} | {constraints}"),
            format: format(layout, constraints),
            looser: None,
        }
    }

    fn with(layout: &str, bounds: &str, extra: &str) -> Self {
        Self {
            looser: Some(format(layout, bounds)),
            ..Self::new(layout, &format!("{bounds}; {extra}"))
        }
    }

    fn inputs(&self, rng: &mut Rng) -> BTreeSet<Vec<u8>> {
        let mut inputs = BTreeSet::new();
        for format in self.looser.iter().chain([&self.format]) {
            for scale in [Scale::Tiny, Scale::Small].repeat(6) {
                let Ok(input) = format.probe(scale, rng) else {
                    break;
                };
                inputs.extend((0..16).map(|_| damaged(&input, rng)));
                inputs.extend((0..3).map(|_| mutated(&input, rng)));
                inputs.extend([input[..rng.index(input.len() + 1)].to_vec(), input]);
            }
        }
        inputs
    }
}

/// This reads records of a format's index, a length and an input, and prints a verdict for each.
const DRIVER: &str = r#"
int main() {
  size_t index, size;
  while (std::scanf("%zu %zu:", &index, &size) == 2) {
    std::string input(size, ' ');
    if (std::fread(input.data(), 1, size, stdin) != size) return 1;
    Loop& file = *kCases[index].first;
    for (Cells* column : file.columns) column->Forget(0);
    for (Loop* child : file.children) child->Forget(0);
    try {
      kCases[index].second(input);
      std::putchar('y');
    } catch (const Invalid&) {
      std::putchar('n');
    }
  }
}
"#;

/// Compiles all the formats as one program, and requires that its verdicts are ours.
fn compare(cases: &[Case]) {
    let (mut library, rng) = (Library::new(), &mut rng(5));
    let (mut source, mut table) = (String::new(), String::new());
    let (mut records, mut tried) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let name = format!("Case{index}");
        source += &namespace(&name, &case.format.model, None, &mut library);
        table += &format!("{{&{name}::File, {name}::Validate}},");
        for input in case.inputs(rng) {
            records.extend(format!("{index} {}:", input.len()).bytes());
            records.extend(&input);
            tried.push((case, input));
        }
    }
    let table = format!("std::pair<Loop*, void (*)(std::string_view)> kCases[] = {{{table}}};");
    let Some(folder) = compile(&format!("{}\n{source}{table}{DRIVER}", library.text())) else {
        return;
    };
    let output = run(folder.path(), &[], &records);
    assert_eq!(output.stdout.len(), tried.len(), "{:?}", output.status);
    let (mut valid, mut differences) = (0, Vec::new());
    for ((case, input), verdict) in tried.iter().zip(output.stdout) {
        let ours = case.format.validate(input);
        valid += usize::from(ours.is_ok());
        if ours.is_ok() != (verdict == b'y') {
            let input = input.escape_ascii();
            differences.push(format!("{}: {input}: {ours:?}", case.name));
        }
    }
    assert!(differences.is_empty(), "{:.4000}", differences.join("\n"));
    let (formats, all) = (cases.len(), tried.len());
    println!("{formats} formats, {all} inputs, {valid} valid");
    assert!(valid > all / 10 && valid < all * 9 / 10);
}

#[test]
fn every_word_means_the_same() {
    let plain = plain::descriptions(7);
    let mut cases = Vec::from_iter(plain.map(|(layout, rules)| Case::new(&layout, &rules)));
    let (layout, bounds) = ("n;repeat n as i { a b }", "1 <= n <= 4; 0 <= a, b <= 7");
    let rules = BUILT.into_iter().chain(CHECKED);
    cases.extend(rules.map(|(rule, _)| Case::with(layout, bounds, rule)));
    for rule in ["balanced(s)", "balanced(s, \"()[]\")"] {
        cases.push(Case::new("s", &format!("{rule}; len(s) <= 8")));
    }
    cases.push(Case::new("x", "decimals(x, 1); 0 <= x <= 3"));
    cases.push(Case::new("s", "chars(s, \"a-c\"); len(s) <= 3"));
    cases.push(Case::new("s", "matches(s, \"a+b?c\"); len(s) <= 5"));
    let statements = cases.iter().flat_map(|case| &case.format.model.statements);
    let used = BTreeSet::from_iter(statements.map(|statement| statement.word));
    assert_eq!(used, BTreeSet::from_iter(words::names()));
    compare(&cases);
}

#[test]
fn layouts_and_expressions_mean_the_same() {
    let mut cases = Vec::new();
    for (layout, bounds, extras) in FORMATS {
        cases.extend(extras.iter().map(|extra| Case::with(layout, bounds, extra)));
    }
    let rng = &mut rng(3);
    let random = (0..30).map(|_| random_format(rng));
    let random = random.filter(|(layout, rules)| try_format(layout, rules).is_ok());
    cases.extend(random.map(|(layout, rules)| Case::new(&layout, &rules)));
    compare(&cases);
}

#[test]
fn a_group_adds_its_constraints_in_either_protocol() {
    let with = |extra: &str| {
        let bounds = "1 <= n <= 5; 0 <= a <= 9; sum(a) <= 20";
        format("n;a[n]", &format!("{bounds}; {extra}"))
    };
    let (all, small) = (with(""), with("n <= 2; sum(a*a) <= 50"));
    let (rising, exact) = (with("sorted(a)"), with("decimals(a, 1); a != 3"));
    let odd = "\"odd\" ??/\n\\";
    let groups = [("small", &small), (odd, &rising), ("exact", &exact)];
    for (protocol, valid, invalid) in [
        (ValidatorProtocol::Testlib, 0, 3),
        (ValidatorProtocol::Kattis, 42, 43),
    ] {
        let Some(folder) = compile(&cpp_validator(&all, &groups, protocol)) else {
            return;
        };
        let runs: [(&[&str], &str, i32, &str); 12] = [
            (&[], "3\n3 2 1\n", valid, ""),
            (
                &[],
                "3\n3 2\n",
                invalid,
                "line 2: expected an integer for a",
            ),
            (
                &[],
                "1\n10\n",
                invalid,
                "line 2: the input breaks `0 <= a <= 9`",
            ),
            (&["--group", "small"], "2\n5 5\n", valid, ""),
            (&["--group=small"], "2\n5 6\n", invalid, "sum(a*a) <= 50"),
            (&["--testset", "small"], "3\n3 2 1\n", invalid, "n <= 2"),
            (&["--testset", "tests"], "3\n3 2 1\n", valid, ""),
            (&["--group", odd], "2\n2 1\n", invalid, "sorted(a)"),
            (&["--group", odd], "3\n9 9 9\n", invalid, "sum(a) <= 20"),
            (&["--group", "exact", "--group", odd], "1\n2\n", valid, ""),
            (&["--group", "exact"], "1\n3\n", invalid, "a != 3"),
            (&["--group", "smal"], "1\n1\n", 2, "no group `smal`"),
        ];
        for (arguments, input, code, message) in runs {
            let output = run(folder.path(), arguments, input.as_bytes());
            let said = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(code), "{arguments:?} {input:?}");
            assert!(said.contains(message), "{said}");
        }
    }
}

#[test]
fn too_many_pairs_are_refused_alike() {
    let format = format(KEYED[0], KEYED[1]);
    let Some(folder) = compile(&cpp_validator(&format, &[], ValidatorProtocol::Testlib)) else {
        return;
    };
    assert!(
        run(folder.path(), &[], crowded(1).as_bytes())
            .status
            .success()
    );
    let refused = run(folder.path(), &[], crowded(2).as_bytes());
    assert_eq!(refused.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&refused.stderr).contains(TOO_MANY_PAIRS));
}
