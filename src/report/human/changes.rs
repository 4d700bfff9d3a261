//! The list of the grades that changed since an earlier report.

use super::style::{headings, notes};
use crate::course::name_with_id;
use crate::report::log::defused;
use crate::report::phrase;
use crate::report::terminal::{BOLD, indented, styled, table};
use crate::results::{ChangeStatus, Changes, OldAndNew, StudentChange};
use crate::text::{count, visible};

pub fn list_of_changes(changes: &Changes, is_incomplete: bool) -> String {
    let since = printable(&changes.since);
    let heading = styled(BOLD, format!("Since {since}"));
    let mut text = format!("{heading}: {}\n", summary(changes));
    if !changes.students.is_empty() {
        let mut rows = vec![headings(["student", "total", "change"])];
        rows.extend(changes.students.iter().map(row));
        text += &indented(2, &table(&rows));
    }
    let named = |what: &str, name: &String| format!("{what} problem: {}", printable(name));
    let mut remarks = Vec::new();
    remarks.extend(changes.new_problems.iter().map(|it| named("new", it)));
    remarks.extend(changes.gone_problems.iter().map(|it| named("removed", it)));
    if changes.was_incomplete {
        remarks.push(format!("{since} is incomplete: its grades were not final"));
    }
    if is_incomplete {
        remarks.push("this report is incomplete: its grades are not final".into());
    }
    defused(&(text + &notes(remarks)))
}

fn printable(text: &str) -> String {
    visible(text.as_bytes(), usize::MAX)
}

fn summary(changes: &Changes) -> String {
    let kinds = [
        (ChangeStatus::Changed, "with a changed grade"),
        (ChangeStatus::New, "new"),
        (ChangeStatus::Gone, "gone"),
    ];
    let parts = kinds.into_iter().filter_map(|(status, what)| {
        let students = changes.students.iter();
        let number = students.filter(|it| it.status == status).count();
        (number > 0).then(|| format!("{} {what}", count(number, "student")))
    });
    match parts.collect::<Vec<_>>().join(", ") {
        nothing if nothing.is_empty() => "no grade changed".into(),
        summary => summary,
    }
}

fn row(student: &StudentChange) -> Vec<String> {
    let (total, change) = match student.status {
        ChangeStatus::New => (shown(student.total.new), "new".into()),
        ChangeStatus::Gone => (format!("was {}", shown(student.total.old)), "gone".into()),
        ChangeStatus::Changed => {
            let problems = student.problems.iter();
            let problems = problems.map(|it| format!("{} {}", it.name, step(it.points)));
            (step(student.total), problems.collect::<Vec<_>>().join(", "))
        }
    };
    let name = name_with_id(&student.name, student.id.as_deref());
    vec![printable(&name), total, printable(&change)]
}

fn shown(points: Option<f64>) -> String {
    points.map_or("blank".into(), phrase::number)
}

fn step(points: OldAndNew) -> String {
    format!("{} → {}", shown(points.old), shown(points.new))
}
