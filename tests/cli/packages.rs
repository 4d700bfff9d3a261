//! Go modules and Cargo packages, which are built without their own tools.

use crate::executables::{accepted_however_handed_in, desk, grade};
use crate::harness::{Outcome, have};

#[test]
fn a_go_module_finds_its_packages() {
    if !have(&["go"]) {
        return;
    }
    let main = b"package main\nimport (\n\"fmt\"\nc \"example.com/sum/internal/calc\"\n)\nfunc main() { fmt.Println(c.Seven()) }";
    accepted_however_handed_in(
        &desk(),
        &[
            ("go.mod", b"module example.com/sum\n"),
            ("cmd/app/main.go", main),
            (
                "internal/calc/calc.go",
                b"package calc\nimport \"other.org/n\"\nfunc Seven() int { return n.N }",
            ),
            ("vendor/other.org/n/n.go", b"package n\nconst N = 7"),
        ],
    );
}

#[test]
fn a_cargo_package_has_its_library_and_edition_and_no_build_script() {
    if !have(&["rustc"]) {
        return;
    }
    let desk = desk();
    accepted_however_handed_in(&desk, &[
        ("Cargo.toml", b"[package]\nname = 'my-sum'\nedition = '2018'\n"),
        ("build.rs", b"fn main() { panic!() }"),
        // The edition decides whether this iterates over references, and so the size.
        ("src/main.rs", b"fn main() { for x in [0u8].into_iter() { println!(\"{}\", std::mem::size_of_val(&x) - my_sum::one()); } }"),
        ("src/lib.rs", b"mod n;\npub fn one() -> usize { crate::n::ONE }"),
        ("src/n.rs", b"pub const ONE: usize = 1;"),
    ]);
    grade(&desk, "sum class/ann/sum/src/main.rs").verdicts("AC");
}

#[test]
fn a_crate_is_supplied_by_include_and_an_old_edition_is_tried() {
    if !have(&["rustc"]) {
        return;
    }
    let desk = desk();
    desk.write("quick.rs", "pub const N: i32 = 7;")
        .write("work/a.rs", "use quick::N;\nfn main() { let f: Box<Fn() -> i32> = Box::new(|| N); println!(\"{}\", f()); }");
    grade(&desk, "sum work/a.rs --lang rust")
        .verdicts("CE")
        .says("--include");
    let arguments = "--crate-type rlib -C extra-filename=-1f --out-dir deps quick.rs";
    Outcome::of(desk.program("rustc").args(arguments.split(' '))).exits(0);
    grade(&desk, "sum work/a.rs --include deps").verdicts("AC");
}

#[test]
fn a_named_go_file_brings_the_packages_of_its_module() {
    if !have(&["go"]) {
        return;
    }
    let desk = desk();
    desk.write("m/go.mod", "module m\n")
        .write(
            "m/cmd/a/a.go",
            "package main\nimport (\"fmt\"; \"m/n\")\nfunc main() { fmt.Println(n.N) }",
        )
        .write("m/n/n.go", "package n\nconst N = 7");
    grade(&desk, "sum m/cmd/a/a.go").verdicts("AC");
}
