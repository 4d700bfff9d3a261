//! Pins the tests that are chosen by their answers. If this fails on purpose, raise
//! `GENERATOR_VERSION` along with the hash.

use hideseek::input::GENERATOR_VERSION;

use crate::harness::Desk;

/// Each is a layout, the rest of `problem.toml`, and the body of the reference's `main`.
const PROBLEMS: [(&str, &str, &str); 4] = [
    (
        "a b",
        "constraints = ['50 <= a, b <= 10^6']\n\
        [[groups]]\nname = 'low'\npoints = 100\nconstraints = ['a == 777', '5000 <= b <= 6000']",
        r#"long a, b; scanf("%ld %ld", &a, &b); puts(b >= 7 * a + 3 ? "far" : "near");"#,
    ),
    (
        "s",
        "constraints = ['chars(s, \"a-z\")', '1 <= len(s) <= 60']\n[tests]\ncandidates = 200",
        r#"char s[99]; scanf("%s", s); puts(strstr(s, "zebra") ? "yes" : "no");"#,
    ),
    (
        "t\nrepeat t {\nn\na[n]\n}",
        "constraints = ['1 <= t, n <= 2000', 'sum(n) <= 5000', 'abs(a) <= 10^9']\n[tests]\ncandidates = 200",
        r#"int t, n; scanf("%d", &t); while (t--) { long sum = 0, a; scanf("%d", &n);
        while (n--) { scanf("%ld", &a); sum += a; } puts(sum ? "NO" : "YES"); }"#,
    ),
    (
        "n\nrepeat n {\na b c\n}",
        "constraints = ['1 <= n <= 2000', '0 <= a, b, c <= 1000']\n[tests]\ncandidates = 200",
        r#"int n; long a, b, c, sum = 0; scanf("%d", &n);
        while (n--) { scanf("%ld %ld %ld", &a, &b, &c); sum += a * (1000 - b) * c; } printf("%ld\n", sum);"#,
    ),
];

#[test]
fn every_kind_of_chosen_test_has_the_same_bytes() {
    // Each line has a test's name and the hash of its input.
    let mut listing = String::new();
    for (layout, rest, body) in PROBLEMS {
        let desk = Desk::new();
        let spec = format!("reference = 'ref.c'\n[input]\nlayout = {layout:?}\n{rest}");
        let source =
            format!("#include <stdio.h>\n#include <string.h>\nint main(void) {{ {body} }}\n");
        desk.write("p/problem.toml", spec).write("p/ref.c", source);
        desk.run("gen p").exits(0);
        let manifest: toml::Table = desk.read("p/testdata/manifest.toml").parse().unwrap();
        for test in manifest["tests"].as_array().unwrap() {
            let [name, input] = ["name", "input"].map(|key| test[key].as_str().unwrap());
            listing += &format!("\n{name} {input}");
        }
    }
    for name in [
        "chosen-1",
        "chosen-pack-1",
        "chosen-large-1",
        "chosen-largest",
        "group-low-chosen-1",
    ] {
        assert!(
            listing.contains(&format!("\n{name} ")),
            "no {name} in {listing}"
        );
    }
    let hash = blake3::hash(listing.as_bytes()).to_hex();
    assert_eq!((GENERATOR_VERSION, &hash[..16]), (3, "78f1f1aa54c8586e"));
}
