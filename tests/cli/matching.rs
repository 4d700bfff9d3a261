//! Which student and problem each file counts for, and what is left blank or missing.

use crate::class::column;
use crate::harness::{have, have_isolation};
use crate::homework::{
    HEADER, HELPER, NEEDS_HELP, RIGHT, WRONG, assert_unassigned, grade, homework, rows, write_all,
};
use crate::zips::zipped;

#[test]
fn what_is_in_doubt_is_listed_and_left_blank() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    let (both, one) = (
        zipped(&[("sum.c", RIGHT), ("max.c", RIGHT)]),
        zipped(&[("sum.c", RIGHT)]),
    );
    write_all(
        &desk,
        "class",
        &[
            ("A_1_assignsubmission_file/sum.c", RIGHT),
            ("A_1_assignsubmission_file/maximum.c", RIGHT),
            ("B_2_assignsubmission_file/sum.c", RIGHT),
            ("B_2_assignsubmission_file/sum.py", b"print(1)"),
            ("C_3_assignsubmission_file/new/sum.c", RIGHT),
            ("C_3_assignsubmission_file/old/sum.c", WRONG),
            (
                "D_4_assignsubmission_onlinetext/onlinetext.html",
                b"print(1)",
            ),
            ("E_5_assignsubmission_file/hw.zip", &both),
            ("E_5_assignsubmission_file/hw (1).zip", &one),
            ("F_6_assignsubmission_file/.DS_Store", b"\0"),
            ("loose.c", RIGHT),
            ("roster.csv", b"id\n"),
        ],
    );
    let report = grade(&desk, "hw class", 2);
    assert_eq!(
        rows(&report),
        [
            "A #1 1 ? ?",
            "B #2 ? ? ?",
            "C #3 ? ? ?",
            "D #4 ? ? ?",
            "E #5 1 ? ?",
            "F #6 ? ? ?"
        ]
    );
    assert_unassigned(
        &report,
        &[
            ("maximum.c", "no problem"),
            ("new/sum.c", "which is the latest"),
            ("old/sum.c", "which is the latest"),
            ("onlinetext", "online text"),
            ("hw.zip/max.c", "resubmission"),
            ("loose.c", "no student"),
        ],
    );
    assert!(column(&report["results"], "skipped").contains("several programs"));
}

#[test]
fn flat_names_and_a_students_own_work_are_recognised() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    write_all(
        &desk,
        "flat",
        &[
            ("student_07_sum.c", NEEDS_HELP),
            ("student_07_help.h", HEADER),
            ("student_07_help.c", HELPER),
            ("student_08_max.c", RIGHT),
        ],
    );
    assert_eq!(
        rows(&grade(&desk, "hw flat", 1)),
        ["student_07 1 0 0", "student_08 0 2 0"]
    );
    let own: &[(&str, &[u8])] = &[
        ("sum.c", RIGHT),
        ("max/main.c", RIGHT),
        ("Makefile", b"all:"),
    ];
    write_all(&desk, "own", own);
    desk.write("own.zip", zipped(own));
    for operands in ["own", "own --whole", "own.zip", "own/sum.c own/max"] {
        let name = operands.trim_end_matches(" --whole");
        assert_eq!(
            rows(&grade(&desk, &format!("hw {operands}"), 1)),
            [format!("{name} 1 2 0")]
        );
    }
    let report = grade(&desk, "hw/sum own.zip --whole", 0);
    assert_eq!(column(&report["results"], "submission"), "own.zip");
}

#[test]
fn a_source_gets_its_own_helpers_and_no_others() {
    if !have_isolation() || !have(&["python3"]) {
        return;
    }
    let desk = homework("");
    write_all(
        &desk,
        "class",
        &[
            // Two helpers define one function, and only one of them is right.
            ("a_1_11_sum.c", NEEDS_HELP),
            ("a_1_12_help.h", HEADER),
            ("a_1_13_help.c", HELPER),
            ("a_1_14_other.c", b"void help(void) {}"),
            (
                "b_2_21_sum.c",
                b"void help(void); int main(void) { help(); }",
            ),
            ("b_2_22_more.c", HELPER),
            ("b_2_23_max-1.py", b"import tools\ntools.show()"),
            ("b_2_24_tools-1.py", b"def show():\n    print(1)"),
            ("b_2_25_sort.c", b"#include \"part-1.h\""),
            ("b_2_26_part-1.h", RIGHT),
            (
                "c_3_31_sum.zip",
                &zipped(&[("sum.c", RIGHT), ("maximum.c", RIGHT)]),
            ),
        ],
    );
    let report = grade(&desk, "hw class", 2);
    assert_eq!(rows(&report), ["a #1 1 ? ?", "b #2 1 2 4", "c #3 1 ? ?"]);
    assert_unassigned(
        &report,
        &[("other.c", "no problem"), ("maximum.c", "no part")],
    );
}

#[test]
fn globs_and_numbered_problems_keep_their_names() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    desk.write(
        "hw/assignment.toml",
        r#"problems = [
            { path = "sum", name = "q", points = 1 },
            { path = "max", name = "q-1", points = 2 },
            { path = "sort", files = ["third*.c"], points = 4 },
        ]"#,
    );
    write_all(
        &desk,
        "class",
        &[
            ("a_1_11_q.c", WRONG),
            ("a_1_12_q-1.c", RIGHT),
            ("a_1_13_Third try.c", WRONG),
            ("a_1_14_Third try-1.c", RIGHT),
            ("b_2_21_sum.c", RIGHT),
        ],
    );
    assert_eq!(
        rows(&grade(&desk, "hw class", 1)),
        ["a #1 0 2 4", "b #2 1 0 0"]
    );
}

#[test]
fn one_problem_takes_any_name_and_plain_entries_beside_a_download() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    write_all(
        &desk,
        "class",
        &[
            (
                "A_1_assignsubmission_file/hw1.zip",
                &zipped(&[("x/answer.c", RIGHT)]),
            ),
            ("A_1_assignsubmission_file/answer.h", RIGHT),
            ("B_2_assignsubmission_file/main.c", RIGHT),
            ("B_2_assignsubmission_file/main-1.c", WRONG),
            ("a roster.csv", b"id\n"),
            (
                "thief.c",
                b"#include \"A_1_assignsubmission_file/answer.h\"",
            ),
        ],
    );
    let report = grade(&desk, "hw/sum class", 2);
    assert_eq!(rows(&report), ["A #1 100", "B #2 ?", "thief.c 0"]);
    assert_eq!(
        report["results"][0]["submission"],
        "A_1_assignsubmission_file"
    );
    assert_unassigned(&report, &[("main.c", "latest"), ("main-1.c", "latest")]);
}

#[test]
fn a_program_in_another_problems_folder_may_be_the_missing_work() {
    if !have(&["python3"]) || !have_isolation() {
        return;
    }
    let desk = homework("");
    desk.write("class/student01/sum/main.py", "import show")
        .write("class/student01/sum/show.py", "print(1)")
        .write("class/student01/sum/maximum.py", "print(1)")
        .write("class/student02/sum/main.py", "import show")
        .write("class/student02/sum/show.py", "print(1)");
    let report = grade(&desk, "hw class", 2);
    assert_eq!(rows(&report), ["student01 1 ? ?", "student02 1 0 0"]);
    assert_unassigned(&report, &[("sum/maximum.py", "a second program")]);
}

#[test]
fn missing_work_is_not_accepted() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    desk.write("class/student01/sum.c", RIGHT);
    assert_eq!(rows(&grade(&desk, "hw class", 1)), ["student01 1 0 0"]);
}

#[test]
fn a_shard_gives_no_points_for_a_part_of_the_tests() {
    if !have_isolation() {
        return;
    }
    let desk = homework("score = \"tests\"");
    desk.write("hw/sum/2.in", "2\n")
        .write("hw/sum/2.out", "2\n")
        .write("class/student01/sum.c", WRONG);
    let shard = grade(&desk, "hw class --shard 1/2", 1);
    assert_eq!(shard["results"][0]["verdict"], "WA");
    assert_eq!(rows(&shard), ["student01 ? 0 0"]);
    assert_eq!(rows(&grade(&desk, "hw class", 1)), ["student01 0.5 0 0"]);
}

#[test]
fn a_second_program_beside_the_graded_one_is_listed() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    write_all(
        &desk,
        "canvas",
        &[
            ("one_1_10_sum.c", WRONG),
            ("one_1_20_sum_final.c", RIGHT),
            ("two_2_11_Sum.c", WRONG),
            ("two_2_21_sum.c", RIGHT),
            ("three_3_12_sum.c", RIGHT),
            ("three_3_22_copy.c", RIGHT),
        ],
    );
    let report = grade(&desk, "hw/sum canvas", 2);
    assert_eq!(rows(&report), ["one #1 0", "three #3 100", "two #2 100"]);
    assert_unassigned(&report, &[("sum_final.c", "a second program")]);
}

#[test]
fn a_name_that_may_be_a_missing_solution_is_listed() {
    if !have_isolation() {
        return;
    }
    let desk =
        homework("ignore = [\"*.txt\"]\n[[problems]]\npath = \"sum\"\nname = \"max2\"\npoints = 8");
    write_all(
        &desk,
        "class",
        &[
            ("one_1_10_max.c", RIGHT),
            ("one_1_11_max-2.c", WRONG),
            ("two_2_12_max.c.txt", RIGHT),
            ("two_2_13_max.txt", b"a report"),
        ],
    );
    let report = grade(&desk, "hw class", 2);
    assert_eq!(rows(&report), ["one #1 ? ? 2 ?", "two #2 ? ? ? ?"]);
    assert_unassigned(
        &report,
        &[
            ("max-2.c", "several problems"),
            ("max.c.txt", "`ignore` covers it"),
        ],
    );
}

#[test]
fn the_students_of_a_plain_class_are_neither_joined_nor_split() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    for (class, files, expected) in [
        (
            "numbers",
            ["hw_1_20260001_sum.c", "hw_1_20260002_sum.c"],
            &["hw_1_20260001 1 0 0", "hw_1_20260002 1 0 0"][..],
        ),
        (
            "spellings",
            ["Student One_sum.c", "student_one_max.c"],
            &["Student One 1 2 0"],
        ),
        (
            "namesake",
            ["max/sum.c", "student01/max.c"],
            &["max 1 0 0", "student01 0 2 0"],
        ),
    ] {
        write_all(&desk, class, &files.map(|file| (file, RIGHT)));
        assert_eq!(rows(&grade(&desk, &format!("hw {class}"), 1)), expected);
    }
}
