use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn read(text: &str) -> Result<Problem> {
    Loader::new(
        Path::new("/nonexistent/problem.toml"),
        text,
        Encoding::default(),
    )
    .problem("p".into())
}

#[test]
fn a_broken_spec_points_at_its_line_and_says_what_to_write() {
    let input = "[input]\nlayout = \"n\"\n";
    let cases = [
        (
            "title = \"a\"\nrefrence = \"a.c\"".to_owned(),
            2,
            "did you mean `reference`?",
        ),
        ("[limits]\ntime = 2".into(), 2, "write \"2s\""),
        ("[limits]\n\nmemory = \"256\"".into(), 3, "write \"256MB\""),
        ("checker = \"token\"".into(), 1, "did you mean `tokens`?"),
        ("checker = { float = -1 }".into(), 1, "not a checker"),
        ("reference = \"gone.c\"".into(), 1, "does not exist"),
        ("title = “a”".into(), 1, "straight quotes"),
        (
            "[[cases]]\nname = \"../x\"\ninput = \"1\"".into(),
            2,
            "letters, digits",
        ),
        ("score = \"test\"".into(), 1, "did you mean `tests`?"),
        (
            "[[groups]]\nname = 'small'\npoints = 1\ndepends = ['smal']".into(),
            4,
            "did you mean `small`?",
        ),
        (
            "[[groups]]\nname = 'a'\npoints = 1\ndepends = ['a']".into(),
            4,
            "circle: a -> a",
        ),
        (
            "groups = [\n{ name = 'a', points = 1, depends = ['b'] },\n\
             { name = 'b', points = 1, depends = ['c'] },\n\
             { name = 'c', points = 1, depends = ['a'] },\n]"
                .into(),
            4,
            "circle: c -> a -> b -> c",
        ),
        ("[tests]\nrandom = 4000000000".into(), 2, "from 0 to 100000"),
        (
            format!("{input}constraints = [\n\"1 <= n <= 5\",\n\"n > 7\",\n]"),
            5,
            "n > 7",
        ),
        (
            format!("{input}constraints = [\"1 <= n <= 100!\"]"),
            3,
            "100",
        ),
        (
            format!("{input}constraints = [\"1 <= n <= 5\"]\n[[samples]]\ninput = \"6\""),
            5,
            "not valid",
        ),
        (
            "[input]\nlayout = \"\"\"\nn\na[m]\n\"\"\"\nconstraints = [\"1 <= n, a <= 5\"]".into(),
            4,
            "`m`",
        ),
    ];
    for (text, line, advice) in cases {
        let message = read(&text)
            .err()
            .unwrap_or_else(|| panic!("accepted: {text}"))
            .message;
        assert!(
            message.contains(&format!("problem.toml:{line}:")) && message.contains(advice),
            "{message}"
        );
    }
}

#[test]
fn every_key_is_optional() {
    let problem = read("").unwrap();
    assert_eq!(
        (
            problem.limits.time.as_millis(),
            problem.limits.memory.as_mib()
        ),
        (250, 512)
    );
    assert!(problem.allowances);
}

#[test]
fn a_pinned_input_with_odd_spacing_is_tidied() {
    let text = "[input]\nlayout = 'a b'\nconstraints = ['0 <= a, b <= 9']\n[[samples]]\ninput = \" 1 \\t2 \\r\\n\\n\"";
    let Tests::Planned(plan) = read(text).unwrap().tests else {
        panic!("not planned")
    };
    assert_eq!(plan.pinned[0].input, b"1 2\n");
}

const SPEC: &str = "format = 1\ntitle = \"숨\"\nchecker = { float = 1e-6 }\n[limits]\ntime = \"1s\"\n[input]\n\
    layout = \"\"\"\nn\na[n]\n\"\"\"\nconstraints = [\"1 ≤ n, a <= 9\"]\n[[samples]]\ninput = \"1\\n2\"\n\
    [[groups]]\nname = \"s\"\npoints = 3\nconstraints = [\"n < 3\"]\n";

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_spec_loads_or_names_its_file(at in 0..SPEC.len(), cut in 0..8usize, bytes in prop::collection::vec(any::<u8>(), 0..4)) {
        let mut damaged = SPEC.as_bytes().to_vec();
        damaged.splice(at..(at + cut).min(SPEC.len()), bytes);
        if let Err(error) = read(&text::decode(&damaged)) {
            prop_assert!(error.message.contains("problem.toml"), "{}", error.message);
        }
    }
}
