//! Report files are checked before the work, and replace old ones in one step.

use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::harness::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("t/1.in", "")
        .write("t/1.out", "")
        .write("a.c", "int main(void) {}");
    desk
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_work_and_nothing_is_made() {
    let desk = desk();
    for reports in [
        "csv=t",
        "a.c/g.csv",
        "new/g.csv --report html=new/../new/g.csv",
    ] {
        desk.run(&format!("grade t a.c --report {reports}"))
            .exits(2)
            .never_says("passed");
    }
    desk.run("grade t a.c --report new/g.csv --no-such-flag")
        .exits(2);
    assert!(!desk.path("new").exists());
}

#[test]
fn an_old_report_is_replaced_through_its_link_and_keeps_its_mode() {
    let desk = desk();
    desk.write("old.csv", "old");
    std::fs::set_permissions(desk.path("old.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    std::fs::hard_link(desk.path("old.csv"), desk.path("reader")).unwrap();
    symlink("old.csv", desk.path("link.csv")).unwrap();
    desk.run("grade t a.c --report link.csv --report new/g.md --report csv=/dev/stdout")
        .exits(0)
        .says("a.c,t,c,AC");
    assert!(desk.read("old.csv").contains(",AC,") && desk.read("new/g.md").contains("AC"));
    assert_eq!(
        desk.path("old.csv").metadata().unwrap().mode() & 0o777,
        0o640
    );
    assert_eq!(desk.read("reader"), "old");
}
