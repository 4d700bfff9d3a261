//! Submissions that cannot run, compilers under limits, and the build cache.

use std::fs;

use crate::harness::{BINARY, Desk, Outcome, have, have_isolation};
use crate::rows::{gcc, write_tests};

const SEVEN: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n";

fn desk() -> Desk {
    let desk = Desk::new();
    write_tests(&desk, [("", "7")]);
    desk.write("seven.c", SEVEN);
    desk
}

fn cached(desk: &Desk, arguments: &str) -> std::process::Command {
    let mut command = desk.command(&format!("grade tests {arguments} --time 10s"));
    command.env("HIDESEEK_CACHE", desk.path("cache"));
    command
}

fn builds(desk: &Desk) -> Vec<std::path::PathBuf> {
    desk.path("cache/entries")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path().join("files/main"))
        .collect()
}

#[test]
fn what_cannot_run_gets_its_cause_and_cure_and_no_verdict() {
    let desk = desk();
    gcc(&desk, "-o seven seven.c");
    gcc(&desk, "-c -o seven.o seven.c");
    let binary = fs::read(desk.path("seven")).unwrap();
    let mut foreign = binary.clone();
    foreign[18] = 243;
    desk.write_executable("riscv", foreign)
        .write_executable("cut", &binary[..2000]);
    desk.write_executable("a.exe", b"MZ\x90\0\x03\0")
        .write("a.hs", "main = print 7")
        .write_executable("script", "#!/usr/bin/no-such-lua\n");
    desk.write("own.c", "int seven(void) { return 7; }").write(
        "user.c",
        "int seven(void); int main(void) { return seven(); }",
    );
    gcc(&desk, "-shared -fPIC -o libown.so own.c");
    gcc(&desk, "-o needy user.c -L. -lown");
    fs::remove_file(desk.path("libown.so")).unwrap();
    let causes = [
        ("gone.c", "does not exist"),
        ("riscv", "another processor"),
        ("cut", "damaged"),
        ("seven.o", "not a linked program"),
        ("a.exe", "Windows"),
        ("a.hs", "--lang"),
        ("script", "lua"),
        ("needy", "libown.so"),
    ];
    for (file, cause) in causes {
        desk.run(&format!("grade tests {file}"))
            .exits(2)
            .says(cause);
        desk.run(&format!("grade tests {file} --format json"))
            .exits(2)
            .verdicts("-");
    }
    Outcome::of(
        desk.command("grade tests seven.c")
            .env("PATH", "/nonexistent"),
    )
    .exits(2)
    .says("apt install gcc");
    desk.write_executable("-seven", binary)
        .run("grade --time 10s -- tests -seven")
        .exits(0);
}

#[test]
fn a_toolchain_that_cannot_build_anything_is_not_a_compile_error() {
    let desk = desk();
    desk.write(
        "broken.toml",
        "[c]\ncompile = ['{tool}', '--no-such-flag', '{main}']",
    );
    desk.run("grade tests seven.c --languages broken.toml --format json")
        .exits(3)
        .verdicts("JE")
        .says("no-such-flag");
}

#[test]
fn a_runtime_that_cannot_start_is_not_a_runtime_error() {
    if have(&["python3"]) {
        let desk = desk();
        desk.write("seven.py", "print(7)");
        desk.write(
            "broken.toml",
            "[python]\nrun = ['{program}', '--no-such-flag', '{dir}/{main}']",
        );
        desk.run("grade tests seven.py --time 10s --languages broken.toml --format json")
            .exits(3)
            .verdicts("JE")
            .says("no-such-flag");
    }
}

#[test]
fn a_sanitized_binary_that_reserves_terabytes_is_accepted() {
    let desk = desk();
    gcc(&desk, "-fsanitize=address -o sanitized seven.c");
    desk.run("grade tests sanitized --time 10s").exits(0);
}

#[test]
fn the_compiler_cannot_be_made_to_leak_or_to_run_away() {
    if !have_isolation() {
        return;
    }
    let desk = desk();
    let answer = desk
        .write("tests/0.ans", "secret_answer")
        .path("tests/0.ans");
    std::os::unix::fs::symlink(&answer, desk.path("link.h")).unwrap();
    let sources = [
        format!("#include {answer:?}"),
        "#include \"tests/0.ans\"".into(),
        "#include \"link.h\"".into(),
        format!(
            "__asm__(\".incbin \\\"{}\\\"\"); int main(void) {{}}",
            answer.display()
        ),
        "#include \"/dev/zero\"".into(),
        "char huge[400 << 20] = {1}; int main(int n) { return huge[n]; }".into(),
    ];
    for source in sources {
        desk.write("a.c", source)
            .run("grade tests a.c --format json")
            .verdicts("CE")
            .never_says("secret_answer");
    }
}

#[test]
fn a_header_that_changes_under_the_same_size_and_time_is_rebuilt() {
    let desk = desk();
    let system = desk.root().join("include");
    desk.write("../include/system.h", "#define B 0")
        .write("local.h", "#define A 7");
    desk.write(
        "a.c",
        "#include \"local.h\"\n#include <system.h>\nint main() { __builtin_printf(\"%d\", A + B); }",
    );
    let reads =
        r#""{backend}/..", "{runtime}/..", "{assembler}", "{linker}", "{libc}/..", "/usr/include""#;
    let compile = format!(r#""{{tool}}", "-MD", "-I", {system:?}, "-o", "main", "{{main}}""#);
    desk.write(
        "own.toml",
        format!("[c]\nreads = [{reads}, {system:?}]\ncompile = [{compile}]"),
    );
    let grade = || Outcome::of(&mut cached(&desk, "a.c --languages own.toml"));
    grade().exits(0);
    for (header, text, printed) in [
        ("local.h", "#define A 8", "got 8"),
        ("../include/system.h", "#define B 1", "got 9"),
    ] {
        let before = desk.path(header).metadata().unwrap().modified().unwrap();
        desk.write(header, text);
        fs::File::open(desk.path(header))
            .unwrap()
            .set_modified(before)
            .unwrap();
        grade().exits(1).says(printed);
    }
}

#[test]
fn the_cache_is_shared_mended_and_bounded() {
    let desk = desk();
    let racing: Vec<_> = (0..4)
        .map(|_| cached(&desk, "seven.c").spawn().unwrap())
        .collect();
    racing
        .into_iter()
        .for_each(|child| _ = Outcome::from(child.wait_with_output().unwrap()).exits(0));
    let [build] = &builds(&desk)[..] else {
        panic!("{:?}", builds(&desk))
    };
    let made = build.metadata().unwrap().modified().unwrap();
    Outcome::of(&mut cached(&desk, "seven.c")).exits(0);
    assert_eq!(
        build.metadata().unwrap().modified().unwrap(),
        made,
        "it was built once"
    );

    fs::write(build, "damaged").unwrap();
    Outcome::of(&mut cached(&desk, "seven.c")).exits(0);
    for variant in 0..6 {
        desk.write("other.c", format!("{SEVEN}// {variant}"));
        Outcome::of(cached(&desk, "other.c").env("HIDESEEK_CACHE_SIZE", "2MB")).exits(0);
    }
    assert!(
        builds(&desk)
            .iter()
            .map(|build| build.metadata().unwrap().len())
            .sum::<u64>()
            <= 2 << 20
    );
}

#[test]
fn fresh_binaries_from_many_threads_are_never_busy() {
    let desk = desk();
    gcc(&desk, "-o seven seven.c");
    let binary = fs::read(desk.path("seven")).unwrap();
    for number in 0..150u8 {
        desk.write_executable(
            &format!("class/{number}"),
            [&binary[..], &[number]].concat(),
        );
    }
    Outcome::of(&mut cached(
        &desk,
        "class -j 32 --sandbox auto --format json",
    ))
    .exits(0)
    .verdicts(&["AC"; 150].join(" "));
}

#[test]
fn a_compile_error_is_kept_unless_the_toolchain_or_a_missing_header_caused_it() {
    let desk = desk();
    let errors = || {
        builds(&desk)
            .into_iter()
            .filter(|main| main.with_file_name("message").exists())
            .count()
    };
    desk.write(
        "broken.toml",
        "[c]\ncompile = ['{tool}', '--no-such-flag', '{main}']",
    );
    Outcome::of(&mut cached(&desk, "seven.c --languages broken.toml")).exits(3);
    desk.write("lacking.c", "#include <absent.h>");
    Outcome::of(&mut cached(&desk, "lacking.c")).exits(1);
    assert_eq!(errors(), 0);

    desk.write("first.c", "oops").write("second.c", "oops");
    Outcome::of(&mut cached(&desk, "first.c --lang c"))
        .exits(1)
        .says("first.c:1");
    Outcome::of(&mut cached(&desk, "second.c --lang c"))
        .exits(1)
        .says("second.c:1")
        .never_says("first.c");
    assert_eq!(errors(), 1);
}

#[test]
fn a_low_limit_of_the_machine_is_no_compile_error() {
    let desk = desk();
    desk.write("wrong.c", "oops");
    let grade = |limit: &str, file: &str| {
        let script =
            format!("ulimit {limit}; exec \"$0\" grade tests {file} --time 10s --format json");
        Outcome::of(
            desk.program("bash")
                .args(["-c", &script, BINARY])
                .env("HIDESEEK_CACHE", desk.path("cache")),
        )
    };
    grade("-c 0", "wrong.c").verdicts("CE");
    grade("-f 200", "seven.c").verdicts("JE").says("ulimit -f");
    grade("-f 100000", "wrong.c").verdicts("CE");
    grade("-c 0", "seven.c").verdicts("AC");
}

fn precompiled_headers(desk: &Desk) -> Vec<std::path::PathBuf> {
    builds(desk)
        .iter()
        .map(|main| main.with_file_name("seven.h.gch"))
        .filter(|header| header.exists())
        .collect()
}

/// Has C precompile a header of the test's own, which is far quicker than `bits/stdc++.h`.
fn desk_with_a_header() -> Desk {
    let desk = desk();
    desk.write("../library/seven.h", "#include <stdio.h>\n").write(
        "own.toml",
        "[c]\nprecompile.header = 'seven.h'\nprecompile.command = \
         ['{tool}', '-std=gnu11', '-O2', '-DONLINE_JUDGE', '-x', 'c-header', '{main}', '-o', '{main}.gch']",
    );
    desk
}

const WITH_HEADER: &str = "--languages own.toml --include ../library";

fn wanting_the_header(edition: usize) -> String {
    format!("#include <seven.h>\nint main(void) {{ puts(\"7\"); }} // {edition}")
}

#[test]
fn a_header_is_precompiled_for_the_third_source_and_again_after_damage() {
    let desk = desk_with_a_header();
    let grade = |edition| {
        desk.write("a.c", wanting_the_header(edition));
        Outcome::of(&mut cached(&desk, &format!("a.c {WITH_HEADER}"))).exits(0);
    };
    [0, 1, 1].into_iter().for_each(grade);
    assert!(precompiled_headers(&desk).is_empty());
    grade(2);
    let header = precompiled_headers(&desk).remove(0);
    fs::write(&header, "damaged").unwrap();
    (3..6).for_each(grade);
    assert_ne!(fs::read(header).unwrap(), b"damaged");
}

#[test]
fn verify_precompiles_a_header_only_for_enough_sources() {
    for (sources, headers) in [(5, 0), (6, 1)] {
        let desk = desk_with_a_header();
        desk.write("p/problem.yaml", "name: Seven")
            .write("p/data/secret/1.in", "\n")
            .write("p/data/secret/1.ans", "7\n");
        for edition in 0..sources {
            let name = format!("p/submissions/accepted/{edition}.c");
            desk.write(&name, wanting_the_header(edition));
        }
        let mut verify = desk.command(&format!("verify p -j 1 --time 10s {WITH_HEADER}"));
        Outcome::of(verify.env("HIDESEEK_CACHE", desk.path("cache"))).exits(0);
        assert_eq!(precompiled_headers(&desk).len(), headers);
    }
}
