//! What `stress` spends on a huge failing input, beside the time that it was given to shrink it.

use crate::measure::{Bench, in_turns, peak_memory, row};

const VALUES: usize = 3_000_000;

pub fn huge_input(bench: &Bench) {
    let main = |body: &str| format!("#include <stdio.h>\nint main(void) {{ {body} }}");
    let spec = format!(
        "reference = 'right.c'\n[input]\nlayout = \"n\\na[n]\"\n\
         constraints = ['1 <= n <= {VALUES}', '1 <= a <= 10^9']\n"
    );
    let make = format!(
        r#"int n = {VALUES}; printf("%d\n", n);
        while (n--) printf("%d%c", 100000000 + n, n ? ' ' : '\n');"#
    );
    let wrong = format!(r#"int n; scanf("%d", &n); printf("%d\n", n == {VALUES});"#);
    bench.write("huge/problem.toml", spec);
    bench.write("huge/right.c", main(r#"puts("0");"#));
    bench.write("huge/wrong.c", main(&wrong));
    bench.write("huge/make.c", main(&make));
    let stress = |time: &str| {
        bench.hideseek(&format!(
            "stress huge huge/wrong.c --gen huge/make.c --runs 1 --seed 1 --shrink-for {time}"
        ))
    };
    let find = |time| assert_eq!(stress(time).status().unwrap().code(), Some(1));
    let [found, shrunk] = in_turns(3, [&mut || find("1ms"), &mut || find("3s")]);
    row(
        "`stress --shrink-for 3s` on 3·10^6 values",
        "at most 133% of the time given",
        &format!("{:.0}%", 100.0 * (shrunk - found) / 3.0),
    );
    let megabytes = (10 * VALUES) as f64 / f64::from(1 << 20);
    row(
        "Its peak memory",
        "at most 15× the input",
        &format!("{:.0}×", peak_memory(&mut stress("3s")) / megabytes),
    );
}
