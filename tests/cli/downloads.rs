//! Classes as Moodle, Canvas and GitHub Classroom deliver them, and students' own zips.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::class::column;
use crate::harness::{Desk, Outcome, have, have_isolation};

/// It solves every problem of [`homework`], so that few programs have to be built.
const RIGHT: &[u8] = b"int puts(const char *); int main(void) { puts(\"1\"); }\n";
const WRONG: &[u8] = b"int puts(const char *); int main(void) { puts(\"2\"); }\n";
/// With these two, it is right as well.
const NEEDS_HELP: &[u8] = b"#include \"help.h\"\nint main(void) { help(); }\n";
const HEADER: &[u8] = b"void help(void);\n";
const HELPER: &[u8] = b"int puts(const char *); void help(void) { puts(\"1\"); }\n";

/// The assignment `hw`: `sum` for 1 point, `max` for 2 and `sort` for 4.
fn homework(settings: &str) -> Desk {
    let desk = Desk::new();
    let mut assignment = format!("{settings}\n");
    for (name, points) in [("sum", 1), ("max", 2), ("sort", 4)] {
        desk.write(&format!("hw/{name}/1.in"), "\n")
            .write(&format!("hw/{name}/1.out"), "1\n");
        assignment += &format!("[[problems]]\npath = \"{name}\"\npoints = {points}\n");
    }
    desk.write("hw/assignment.toml", assignment);
    desk
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        let options = SimpleFileOptions::default();
        if let Some(target) = contents.strip_prefix(b"->") {
            archive
                .add_symlink(*name, str::from_utf8(target).unwrap(), options)
                .unwrap();
        } else {
            archive.start_file(*name, options).unwrap();
            archive.write_all(contents).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

fn write_all(desk: &Desk, folder: &str, files: &[(&str, &[u8])]) {
    for (name, contents) in files {
        desk.write(&format!("{folder}/{name}"), contents);
    }
}

/// The JSON report, which must name no temporary path and leave no temporary file.
#[track_caller]
fn grade(desk: &Desk, operands: &str, exit: i32) -> Value {
    let outcome = desk
        .run(&format!("grade {operands} --time 5s --format json"))
        .exits(exit);
    assert_eq!(desk.temporary().read_dir().unwrap().count(), 0);
    outcome
        .never_says(&desk.temporary().to_string_lossy())
        .json()
}

/// Each student's name, id and points, in which `?` is a blank, and `late` if so.
fn rows(report: &Value) -> Vec<String> {
    let row = |student: &Value| {
        let mut row = student["name"].as_str().unwrap().to_owned();
        row.extend(student["id"].as_str().map(|id| format!(" #{id}")));
        for work in student["work"].as_array().unwrap() {
            row += &format!(" {}", work["points"]).replace("null", "?");
        }
        row + if student["late"] == true { " late" } else { "" }
    };
    report["course"]["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

/// Checks the ends of the unassigned files' names, and a part of each reason.
#[track_caller]
fn assert_unassigned(report: &Value, expected: &[(&str, &str)]) {
    let listed = &report["course"]["unassigned"];
    assert_eq!(
        listed.as_array().unwrap().len(),
        expected.len(),
        "{listed:#}"
    );
    for (found, (file, reason)) in listed.as_array().unwrap().iter().zip(expected) {
        assert!(found["file"].as_str().unwrap().ends_with(file), "{found}");
        assert!(
            found["reason"].as_str().unwrap().contains(reason),
            "{found}"
        );
    }
}

#[test]
fn a_moodle_download_gives_each_student_a_row() {
    if !have_isolation() {
        return;
    }
    let desk = homework("ignore = [\"*.pdf\"]");
    let inner = zipped(&[("main.c", RIGHT)]);
    let nested = zipped(&[
        ("hw1/src/SUM.c", NEEDS_HELP),
        ("hw1/include/help.h", HEADER),
        ("hw1/src/help.c", HELPER),
        ("hw1/src/SUM.o", b"\0"),
        ("hw1/README.md", b"Words."),
        ("hw1/max.zip", &inner),
        ("__MACOSX/hw1/._sum.c", b"\0"),
    ]);
    let files: &[(&str, &[u8])] = &[
        ("Student One_11_assignsubmission_file/sum.c", WRONG),
        ("Student One_11_assignsubmission_file/sum (1).c", RIGHT),
        ("Student One_11_assignsubmission_file/max.c", WRONG),
        ("Student One_11_assignsubmission_file/sort/main.c", RIGHT),
        ("Student One_11_assignsubmission_file/report.pdf", b"%PDF"),
        (
            "Student One_11_assignsubmission_onlinetext/onlinetext.html",
            b"Hello.",
        ),
        ("Student One_12_assignsubmission_file_/hw1.zip", &nested),
        (
            "\u{1112}\u{1161}\u{11a8}\u{1109}\u{1162}\u{11bc} 03_13_assignsubmission_file_sort.c",
            RIGHT,
        ),
    ];
    desk.write("moodle.zip", zipped(files));
    write_all(&desk, "unpacked/wrapper", files);
    for download in ["moodle.zip", "unpacked"] {
        let report = grade(&desk, &format!("hw {download}"), 1);
        assert_eq!(
            rows(&report),
            [
                "Student One #11 1 0 4",
                "Student One #12 1 2 0",
                "학생 03 #13 0 0 4"
            ]
        );
        assert_eq!(report["course"]["platform"], "moodle");
        let first = &report["course"]["students"][0];
        assert_eq!(first["late"], Value::Null);
        assert_eq!(
            first["work"][0]["replaced"],
            json!(["Student One_11_assignsubmission_file/sum.c"])
        );
    }
}

#[test]
fn a_canvas_download_tells_lateness_and_the_latest_version() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    let old = zipped(&[("sum.c", WRONG), ("max.c", WRONG)]);
    let new = zipped(&[("sum.c", RIGHT), ("max.c", RIGHT)]);
    let download = zipped(&[
        ("student01_101_900_sum.c", WRONG),
        ("student01_LATE_101_1000_sum-1.c", RIGHT),
        ("student01_101_901_max.c", RIGHT),
        ("student02_102_910_sort-2.c", NEEDS_HELP),
        ("student02_102_911_help-1.h", HEADER),
        ("student02_102_912_help-1.c", HELPER),
        ("student03_103_920_hw1.zip", &old),
        ("student03_103_921_hw1-1.zip", &new),
    ]);
    desk.write("submissions.zip", download);
    let report = grade(&desk, "hw submissions.zip", 1);
    assert_eq!(
        rows(&report),
        [
            "student01 #101 1 2 0 late",
            "student02 #102 0 0 4",
            "student03 #103 1 2 0"
        ]
    );
    assert_eq!(report["course"]["students"][1]["late"], false);
    assert_eq!(report["results"][4]["file"], "student02_102_910_sort-2.c");

    let report = grade(&desk, "hw/sum submissions.zip", 0);
    assert_eq!(
        column(&report["results"], "submission"),
        "student01_LATE_101_1000_sum-1.c student02_102_910_sort-2.c student03_103_921_hw1-1.zip"
    );
}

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
            "B #2 ? 0 0",
            "C #3 ? ? ?",
            "D #4 ? ? ?",
            "E #5 1 ? ?",
            "F #6 0 0 0"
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
fn a_bad_archive_costs_only_its_student() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    let good = zipped(&[("sum.c", RIGHT)]);
    // These are fields of the zip's directory: the flags, and the size when unpacked.
    let patched = |offset: usize, bytes: &[u8]| {
        let mut zip = good.clone();
        let at = offset + zip.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
        zip[at..at + bytes.len()].copy_from_slice(bytes);
        zip
    };
    let deep = (0..3).fold(good.clone(), |inner, _| zipped(&[("more.zip", &inner)]));
    let download = zipped(&[
        ("s1.zip", &good[..20]),
        ("s2.zip", &patched(8, &[1])),
        ("s3.zip", &patched(24, &[0, 0, 0, 0x7f])),
        ("s4.zip", &zipped(&[("../sum.c", RIGHT)])),
        ("s5.zip", &deep),
        ("s6.zip", &zipped(&[("sum.c", b"->../s9/sum.c")])),
        ("s7.rar", b"Rar!"),
        ("s8/../s9/max.c", RIGHT),
        ("s9.zip", &good),
    ]);
    let report = grade(desk.write("class.zip", download), "hw class.zip", 2);
    assert_unassigned(
        &report,
        &[
            ("s1.zip", "damaged"),
            ("s2.zip", "encrypted"),
            ("s3.zip", "more than 256 MB"),
            ("s4.zip", "leaves"),
            ("more.zip", "deep"),
            ("s6.zip/sum.c", "symbolic link"),
            ("s7.rar", "only zip"),
            ("s8", "leaves"),
        ],
    );
    assert_eq!(rows(&report)[7..], ["s8 ? ? ?", "s9 1 0 0"]);
    let report = grade(&desk, "hw/sum class.zip", 2);
    assert_eq!(column(&report["results"], "verdict"), "- - - - - - - - AC");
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
fn names_in_a_zip_may_be_cp949() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    let mut download = zipped(&[("XXXX07/sum.c", RIGHT)]);
    while let Some(at) = download.windows(4).position(|it| it == b"XXXX") {
        download[at..at + 4].copy_from_slice(b"\xc7\xd0\xbb\xfd");
    }
    let report = grade(desk.write("class.zip", download), "hw class.zip", 1);
    assert_eq!(rows(&report), ["학생07 1 0 0"]);
}

#[test]
fn a_classmates_header_is_out_of_reach_in_a_zip_too() {
    if !have_isolation() {
        return;
    }
    let desk = homework("");
    let download = zipped(&[
        ("a.c", b"#include \"b.h\"\n"),
        ("b.c", b"#include \"b.h\"\n"),
        ("b.h", RIGHT),
    ]);
    let report = grade(desk.write("class.zip", download), "hw/sum class.zip", 1);
    assert_eq!(column(&report["results"], "verdict"), "CE AC -");
}

#[test]
fn commits_to_the_graded_files_tell_lateness() {
    if !have_isolation() || !have(&["git"]) {
        return;
    }
    let desk = homework("due = 2026-03-09T23:59:59+09:00");
    let commit = |login: &str, file: &str, date: &str| {
        let repository = format!("hw-1-submissions/hw-1-{login}");
        desk.write(&format!("{repository}/{file}"), RIGHT);
        for arguments in [
            "init",
            "add .",
            "-c user.name=S -c user.email=s@example.com commit -m Work",
        ] {
            let mut git = desk.program("git");
            git.args(["-C", &repository]).args(arguments.split(' '));
            Outcome::of(
                git.env("GIT_COMMITTER_DATE", date)
                    .env("GIT_CONFIG_GLOBAL", "/dev/null"),
            )
            .exits(0);
        }
        repository
    };
    commit("student-01", "sum.c", "2026-03-09T14:59:59Z");
    commit("student-01", "README.md", "2026-03-20T00:00:00Z");
    let repository = commit("student-02", "max.c", "2026-03-09T15:00:00Z");
    // Git would fail if it read this.
    desk.write(&format!("{repository}/.git/config"), "[[[");
    desk.write("hw-1-submissions/hw-1-student-03/sort.c", RIGHT);
    let report = grade(&desk, "hw hw-1-submissions", 1);
    assert_eq!(rows(&report)[1], "student-02 #student-02 0 2 0 late");
    let students = report["course"]["students"].as_array().unwrap();
    let late: Vec<_> = students
        .iter()
        .map(|student| student["late"].as_bool())
        .collect();
    assert_eq!(late, [Some(false), Some(true), None]);

    homework("due = 2026-03-09T23:59:59")
        .run("grade hw .")
        .exits(2)
        .says("time zone");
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
