//! Groups, lateness and files without an owner reach the right students, and hidden tests reach none.

use serde_json::{Value, json};

use crate::harness::{Desk, have, have_isolation};
use crate::roster::{WORKSHEET, column, fill, graded, moodle, plain, student};

fn pages(desk: &Desk) -> Vec<String> {
    let entries = desk.path("pages").read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn every_member_of_a_large_group_gets_its_points_and_no_page_has_an_upload_name() {
    let desk = graded(Some("moodle"), &[student("Rood", Some("13"), 70.0)]);
    let mut worksheet = "ID,Naam,Staat,Ploeg,Cijfer,Maximum,Open,Gewijzigd\n".to_owned();
    for id in 1..=13 {
        let group = if id < 13 { "Rood" } else { "Blauw" };
        worksheet += &format!("Deelnemer {id},Student {id},Ingestuurd,{group},,\"100,00\",Ja,-\n");
    }
    assert_eq!(
        column(&fill(&desk, worksheet).exits(0), "Cijfer"),
        "70|".repeat(12)
    );
    desk.run("merge class.json --roster roster.csv --feedback pages")
        .exits(0);
    assert_eq!(pages(&desk), ["Rood_13.html"]);
}

#[test]
fn a_group_that_the_worksheet_lacks_is_not_the_participant_of_its_number() {
    let desk = graded(Some("moodle"), &[student("Team C", Some("1"), 70.0)]);
    let worksheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 1,Student One,-,Team A,,100.00\n";
    let outcome = fill(&desk, worksheet).exits(2).says("perhaps a group");
    assert_eq!(column(&outcome, "total"), "|70");
}

#[test]
fn any_roster_may_name_the_groups() {
    let list = "name,Team\ns1,Team Red\ns2,Team Blue\ns3,Team Red\n";
    assert_eq!(
        column(&fill(&plain(&["team_red"]), list).exits(0), "total"),
        "41||41"
    );
    let desk = graded(Some("canvas"), &[student("team_12", Some("501"), 70.0)]);
    let export =
        "Student,ID,SIS Login ID,Group\nOne,501,a,Team 12\nTwo,12,b,Team 1\nThree,503,c,Team 12\n";
    assert_eq!(column(&fill(&desk, export).exits(0), "total"), "70||70");
}

#[test]
fn a_worksheet_is_known_by_its_shape_and_a_list_of_logins_is_none() {
    let worksheet = "식별자,이름,이메일,학과,상태,성적,최고,변경,수정
참여자 1001,Student One,a@example.edu,전산,제출 완료 - 2 시간 늦음,,100.00,예,-
참여자 1002,Student One,b@example.edu,전산,제출 완료 - 연장: 2026년 3월 9일,,100.00,예,-
";
    let outcome = fill(&moodle(50.0), worksheet)
        .exits(0)
        .says("only lateness is read");
    assert_eq!(column(&outcome, "성적"), "50|100");
    assert_eq!(column(&outcome, "late"), "yes|no");
    fill(&moodle(50.0), "Id,Naam\nDeelnemer 1001,Student One\n").says("would carry no grades");
    let list =
        "login,name,room,bonus,credits,a,b\nstudent1,One,A,,100,x,y\nstudent2,Two,A,,100,x,y\n";
    let outcome = fill(&plain(&["student2"]), list).never_says("Moodle");
    assert_eq!(column(&outcome, "bonus"), "|");
}

#[test]
fn the_worksheets_lateness_reaches_every_report_and_its_numbers_name_the_pages() {
    let desk = moodle(50.0);
    desk.write("roster.csv", WORKSHEET);
    for (format, mark) in [
        ("json", r#""id":"1001","late":true"#),
        ("human", " yes "),
        ("github", " yes "),
        ("markdown", "| yes |"),
        ("junit", "(late)"),
        ("html", r#"class="late">yes"#),
    ] {
        desk.run(&format!(
            "merge class.json --roster roster.csv --feedback pages --format {format}"
        ))
        .exits(0)
        .says(mark);
    }
    let page = |id| {
        desk.read(&format!(
            "pages/Student One_{id}_assignsubmission_file_feedback.html"
        ))
    };
    assert!(page(1001).contains("handed in late") && !page(1002).contains("handed in late"));
}

#[test]
fn a_file_without_an_owner_leaves_blank_only_what_it_may_be() {
    if !have(&["python3"]) || !have_isolation() {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "hw/assignment.toml",
        "[[problems]]\npath = 'sum'\n[[problems]]\npath = 'max'\n",
    );
    for name in ["sum", "max"] {
        desk.write(&format!("hw/{name}/1.in"), "\n")
            .write(&format!("hw/{name}/1.out"), "1\n")
            .write(&format!("class/has{name}/{name}.py"), "print(1)");
    }
    for (file, totals) in [("max.py", "100||"), ("mine.py", "|||")] {
        desk.write(&format!("class/{file}"), "print(1)");
        let outcome = desk.run("grade hw class --time 5s --format csv").exits(2);
        assert_eq!(column(&outcome, "total"), totals);
    }
}

#[test]
fn students_see_no_hidden_tests_name() {
    let desk = plain(&["s1"]);
    let mut report: Value = serde_json::from_str(&desk.read("class.json")).unwrap();
    let test = |name: &str, verdict: Option<&str>| json!({"name": name, "verdict": verdict, "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0, "message": ""});
    let mut tests = [
        test("shown", Some("WA")),
        test("edge-max", Some("WA")),
        test("edge-min", None),
    ];
    (tests[0]["sample"], tests[2]["skipped"]) = (json!(true), json!("stopped after edge-max"));
    let result = &mut report["results"][0];
    (result["tests"], result["verdict"]) = (json!(tests), json!("WA"));
    result["hints"] = json!(["on test edge-max, the output differs only in case"]);
    desk.write("class.json", report.to_string());
    desk.run("merge class.json --format gradescope --feedback pages")
        .says("shown")
        .says("stopped after hidden test 2")
        .never_says("edge-");
    let page = desk.read("pages/s1.html");
    assert!(
        page.contains("hidden test 2") && !page.contains("edge-"),
        "{page}"
    );
    desk.run("merge class.json --format gradescope --reveal all")
        .says("edge-min");
}

#[test]
fn an_export_that_was_edited_is_read_the_same() {
    let worksheet = WORKSHEET
        .replace(" - ", " – ")
        .replacen("\n", "\n,,,points,points,\n", 1);
    let outcome = fill(&moodle(50.0), worksheet).exits(0);
    assert_eq!(column(&outcome, "Grade"), "points|50|100|");
    assert_eq!(column(&outcome, "late"), "|yes|no|");
    let desk = graded(Some("canvas"), &[student("one", Some("12"), 70.0)]);
    let export = "Section,ID,Student\n,,Points Possible\nA,12,One\n";
    assert_eq!(
        column(&fill(&desk, export).exits(0), "sum"),
        "(read only)|40"
    );
}
