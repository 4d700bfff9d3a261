//! `verify` with an empty cache against problemtools' `verifyproblem`, on packages of C++ solutions.

use std::fs;

use crate::measure::{Bench, in_turns, on_path, row, succeed};

const EVERYTHING: &str = "#include <bits/stdc++.h>\n";
const PLAIN: &str =
    "#include <algorithm>\n#include <cstdio>\n#include <numeric>\n#include <vector>\n";

/// Ways to set `sum` to the sum of the vector `v`, which is what every package asks for.
const RIGHT: [&str; 4] = [
    "for (long long x : v) sum += x;",
    "sum = accumulate(v.begin(), v.end(), 0LL);",
    "sort(v.begin(), v.end()); for (long long x : v) sum += x;",
    "partial_sum(v.begin(), v.end(), v.begin()); sum = v.back();",
];
const OVERFLOWS: &str = "sum = accumulate(v.begin(), v.end(), 0);";
const SKIPS_ONE: &str = "sum = accumulate(v.begin() + 1, v.end(), 0LL);";
const TOO_SLOW: &str =
    "for (long long x : v) for (volatile long long i = 0; i < x; i = i + 1) sum++;";

const INPUT_VALIDATOR: &str = r#"#include <cstdio>
int main() {
    long long n, x;
    if (scanf("%lld", &n) != 1 || n < 1 || n > 1000 || getchar() != '\n') return 43;
    while (n--) if (scanf("%lld", &x) != 1 || x < 1 || x > 1000000000 || getchar() != (n ? ' ' : '\n')) return 43;
    return getchar() == EOF ? 42 : 43;
}"#;

const OUTPUT_VALIDATOR: &str = r#"#include <fstream>
#include <iostream>
#include <string>
int main(int, char **arguments) {
    long long expected, given;
    std::string rest;
    std::ifstream(arguments[2]) >> expected;
    return std::cin >> given && given == expected && !(std::cin >> rest) ? 42 : 43;
}"#;

struct Package {
    name: &'static str,
    description: &'static str,
    includes: &'static str,
    accepted: usize,
    /// The folder and the code of each solution that is not accepted.
    rejected: &'static [(&'static str, &'static str)],
    has_output_validator: bool,
    tests: u64,
}

const PACKAGES: [Package; 3] = [
    Package {
        name: "few",
        description: "3 solutions with `bits/stdc++.h`, 10 tests",
        includes: EVERYTHING,
        accepted: 2,
        rejected: &[("wrong_answer", OVERFLOWS)],
        has_output_validator: false,
        tests: 10,
    },
    Package {
        name: "many",
        description: "10 such solutions, one too slow, an output validator, 20 tests",
        includes: EVERYTHING,
        accepted: 7,
        rejected: &[
            ("wrong_answer", OVERFLOWS),
            ("wrong_answer", SKIPS_ONE),
            ("time_limit_exceeded", TOO_SLOW),
        ],
        has_output_validator: true,
        tests: 20,
    },
    Package {
        name: "long",
        description: "4 solutions with plain headers, 100 tests",
        includes: PLAIN,
        accepted: 3,
        rejected: &[("wrong_answer", OVERFLOWS)],
        has_output_validator: false,
        tests: 100,
    },
];

impl Package {
    fn write(&self, bench: &Bench) {
        let write = |name: &str, text: &str| bench.write(&format!("{}/{name}", self.name), text);
        let mut settings = String::from("name: Sum\n");
        if self.has_output_validator {
            settings += "validation: custom\n";
            write("output_validators/check/check.cpp", OUTPUT_VALIDATOR);
        }
        write("problem.yaml", &settings);
        write("problem_statement/problem.en.tex", "\\problemname{Sum}\n");
        write("input_validators/validate.cpp", INPUT_VALIDATOR);
        for test in 0..self.tests {
            let group = if test == 0 { "sample" } else { "secret" };
            let (input, answer) = test_files(test);
            write(&format!("data/{group}/{test:03}.in"), &input);
            write(&format!("data/{group}/{test:03}.ans"), &answer);
        }
        let right = RIGHT.into_iter().cycle().take(self.accepted);
        let solutions = right
            .map(|code| ("accepted", code))
            .chain(self.rejected.iter().copied());
        for (number, (folder, code)) in solutions.enumerate() {
            let name = format!("submissions/{folder}/s{number}.cpp");
            write(&name, &self.solution(number, code));
        }
    }

    /// The number makes each text differ, so that no two solutions share a build.
    fn solution(&self, number: usize, code: &str) -> String {
        let includes = self.includes;
        format!(
            r#"{includes}using namespace std;
int main() {{
    int n{number};
    if (scanf("%d", &n{number}) != 1) return 1;
    vector<long long> v(n{number});
    for (long long &x : v) if (scanf("%lld", &x) != 1) return 1;
    long long sum = 0;
    {code}
    printf("%lld\n", sum);
}}
"#
        )
    }
}

/// An input and its answer. Test 0 is the sample, which is small.
fn test_files(test: u64) -> (String, String) {
    let values: Vec<u64> = match test {
        0 => vec![1, 2, 3],
        _ => (0..1000).map(|at| 1_000_000_000 - at * test).collect(),
    };
    let words: Vec<String> = values.iter().map(u64::to_string).collect();
    (
        format!("{}\n{}\n", values.len(), words.join(" ")),
        format!("{}\n", values.iter().sum::<u64>()),
    )
}

pub fn against_problemtools(bench: &Bench) {
    const TARGET: &str = "at least 2× as fast as `verifyproblem -j 2`";
    if !on_path("verifyproblem") {
        return row(
            "Cold `verify`",
            TARGET,
            "skipped: `verifyproblem` is not on PATH",
        );
    }
    for package in PACKAGES {
        package.write(bench);
        let name = package.name;
        let mut verify = || {
            let cache = bench.path("cold-cache");
            succeed(
                bench
                    .hideseek(&format!("verify {name} -j 2"))
                    .env("HIDESEEK_CACHE", &cache),
            );
            fs::remove_dir_all(cache).unwrap();
        };
        let all_but_the_statement =
            format!("{name} -j 2 -p config data graders submissions validators");
        let mut rival = || succeed(&mut bench.command("verifyproblem", &all_but_the_statement));
        let [ours, theirs] = in_turns(3, [&mut verify, &mut rival]);
        row(
            &format!("Cold `verify -j 2`: {}", package.description),
            TARGET,
            &format!("{:.1}× ({ours:.1} s against {theirs:.1} s)", theirs / ours),
        );
    }
}
