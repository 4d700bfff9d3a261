//! Classes as Moodle, Canvas and GitHub Classroom deliver them, and students' own zips.

use serde_json::{Value, json};

use crate::class::column;
use crate::harness::{Outcome, have, have_isolation};
use crate::homework::{
    HEADER, HELPER, NEEDS_HELP, RIGHT, WRONG, assert_unassigned, grade, homework, rows, write_all,
};
use crate::zips::zipped;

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
