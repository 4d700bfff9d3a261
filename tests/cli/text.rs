//! Tests and sources are bytes, and `--encoding` says what those that are not UTF-8 mean.

use encoding_rs::{EUC_KR, Encoding, GBK, WINDOWS_1251};

use crate::harness::{Desk, have};

fn encoded(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

fn prints(text: &str) -> String {
    format!("int puts(const char *);\nint main(void) {{ puts(\"{text}\"); }}\n")
}

const COUNTS_BYTES: &str = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() != EOF) n++; printf(\"%d\\n\", n); }";

#[test]
fn output_that_equals_the_saved_answer_is_right() {
    let desk = Desk::new();
    desk.write("gbk/1.in", "")
        .write("gbk/1.out", encoded(GBK, "奇数\n"));
    desk.write("gbk.c", encoded(GBK, &prints("奇数")));
    desk.run("grade gbk gbk.c").exits(0);
    desk.write("marked/1.in", "")
        .write("marked/1.out", "\u{feff}a\r\n");
    desk.write("marked.c", prints("\\xef\\xbb\\xbf\" \"a\\r"))
        .write("plain.c", prints("a"));
    desk.run("grade marked marked.c plain.c --checker exact --sandbox auto")
        .exits(0);
}

#[test]
fn input_is_converted_only_when_an_encoding_is_stated() {
    let desk = Desk::new();
    desk.write("t/1.in", encoded(WINDOWS_1251, "привет\r\n"))
        .write("t/1.out", "7")
        .write("a.c", COUNTS_BYTES);
    desk.run("grade t a.c").exits(0).never_says("--encoding");
    desk.run("grade t a.c --encoding cp1251")
        .exits(1)
        .says("expected 7, got 13");
    desk.run("grade t a.c --encoding klingon")
        .exits(2)
        .says("not a known encoding");
}

#[test]
fn a_side_that_is_not_utf8_is_compared_as_text() {
    let desk = Desk::new();
    desk.write("utf8/1.in", "")
        .write("utf8/1.out", "짝수")
        .write("utf8.c", prints("짝수"));
    desk.write("cp949/1.in", "")
        .write("cp949/1.out", encoded(EUC_KR, "짝수"));
    desk.write("cp949.c", encoded(EUC_KR, &prints("짝수")));
    desk.run("grade utf8 cp949.c").exits(0);
    desk.run("grade cp949 utf8.c").exits(0);

    desk.write("gbk/1.in", "")
        .write("gbk/1.out", encoded(GBK, "偶数"))
        .write("chinese.c", prints("偶数"));
    desk.run("grade gbk chinese.c")
        .exits(1)
        .says("the answer of test 1 is not UTF-8")
        .says("--encoding");
    desk.run("grade gbk chinese.c --encoding gbk").exits(0);
    desk.write("wide/1.in", "")
        .write("wide/1.out", b"4\x002\x00")
        .write("42.c", prints("42"));
    desk.run("grade wide 42.c").exits(1).says("--encoding");
    desk.run("grade wide 42.c --encoding utf-16le").exits(0);
}

#[test]
fn bytes_that_no_encoding_explains_equal_only_themselves() {
    let desk = Desk::new();
    desk.write("t/1.in", "")
        .write("t/1.out", b"\xff")
        .write("a.c", prints("\u{fffd}"));
    desk.run("grade t a.c").exits(1);
}

#[test]
fn a_source_keeps_its_words_and_its_declared_encoding() {
    let desk = Desk::new();
    desk.write("t/1.in", "").write("t/1.out", "coding: да");
    desk.write(
        "a.c",
        [
            b"#define coding: \n/* caf\xe9 */",
            prints("coding: да").as_bytes(),
        ]
        .concat(),
    );
    desk.run("grade t a.c").exits(0);
    if have(&["python3"]) {
        let printing = "print('coding: да')\n";
        desk.write(
            "declared.py",
            encoded(WINDOWS_1251, &format!("# coding: cp1251\n{printing}")),
        );
        desk.write("silent.py", encoded(WINDOWS_1251, printing));
        desk.run("grade t declared.py --time 5s").exits(0);
        desk.run("grade t silent.py --time 5s")
            .exits(1)
            .says("the source of silent.py is not UTF-8");
        desk.run("grade t silent.py --time 5s --encoding cp1251")
            .exits(0);
    }
}

#[test]
fn a_spec_is_read_in_the_encoding_that_it_or_the_flag_names() {
    let desk = Desk::new();
    let spec = "title = \"奇偶\"\n[[samples]]\ninput = \"1\"\noutput = \"奇数\"\n";
    desk.write(
        "own/problem.toml",
        encoded(GBK, &format!("encoding = \"gbk\"\n{spec}")),
    );
    desk.write("a.c", prints("奇数"));
    desk.run("grade own a.c").exits(0).says("奇偶");
    desk.write("plain/problem.toml", encoded(GBK, spec));
    desk.run("grade plain a.c --encoding gbk")
        .exits(0)
        .says("奇偶");
    desk.run("grade plain a.c")
        .exits(1)
        .says("the spec is not UTF-8");
}
