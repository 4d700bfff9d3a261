//! The rate of `stress` with batches, against its rate without them.

use crate::measure::{Bench, in_turns, on_path, row, succeed};

const SPEC: &str =
    "[input]\nlayout = \"n\\na[n]\"\nconstraints = ['1 <= n <= 100', '1 <= a <= 10^9']\n";
const NO_BATCHES: &str = "[java]\nbatch.driver = 'none'\n";

pub fn java(bench: &Bench) {
    if !on_path("javac") {
        return;
    }
    for (name, step) in [
        ("fast", "total += in.nextInt()"),
        ("slow", "total += Long.parseLong(in.next())"),
    ] {
        let source = format!(
            "public class Main {{ public static void main(String[] arguments) {{
                 java.util.Scanner in = new java.util.Scanner(System.in);
                 long total = 0;
                 for (int left = in.nextInt(); left > 0; left--) {step};
                 System.out.println(total);
             }} }}"
        );
        bench.write(&format!("sums/{name}.java"), source);
    }
    let runs = 200;
    bench.write("sums/problem.toml", SPEC);
    bench.write("no-batches.toml", NO_BATCHES);
    let search = |runs: u32, flags: &str| {
        succeed(&mut bench.hideseek(&format!(
            "stress sums sums/fast.java --against sums/slow.java --runs {runs} --seed 1 \
             --sandbox strict {flags}"
        )));
    };
    // This builds the programs and the driver.
    search(32, "");
    let [without, with] = in_turns(
        3,
        [
            &mut || search(runs, "--languages no-batches.toml"),
            &mut || search(runs, ""),
        ],
    );
    let rate = |seconds: f64| f64::from(runs) / seconds;
    row(
        "`stress`, Java against Java, up to 100 numbers",
        "at least 3× the rate without batches",
        &format!(
            "{:.1}×: {:.0} inputs a second against {:.0}",
            without / with,
            rate(with),
            rate(without)
        ),
    );
}
