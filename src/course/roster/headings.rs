//! Which row holds a roster's headings, and what the usual ones mean.

use super::names;
use super::sheet::{Row, is_blank};

/// A title and the like take no more rows than this.
pub const TOP: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    FullName,
    FirstName,
    LastName,
    /// A student number, a login or an e-mail address.
    Account,
}

/// Only these columns are trusted unseen. Any other counts once it is found to hold the class.
const MEANINGS: [(Meaning, &str); 4] = [
    (
        Meaning::FullName,
        "name fullname student studentname 이름 성명 학생 학생명 氏名 姓名 vollständigername nomcomplet \
         nombrecompleto nomecompleto фио",
    ),
    (
        Meaning::FirstName,
        "firstname givenname first vorname prénom nombre nome имя 名",
    ),
    (
        Meaning::LastName,
        "lastname surname familyname last nachname nom nomdefamille apellido apellidos cognome sobrenome \
         фамилия 성 姓",
    ),
    (
        Meaning::Account,
        "id idnumber studentid studentnumber studentno sisuserid sisloginid login loginid username userid \
         email emailaddress mail identifier rosteridentifier github githubusername githublogin \
         studentrepositoryname 학번 아이디 이메일 이메일주소 学号 学籍番号 matrikelnummer idnummer emailadresse",
    ),
];

const GROUPS: &str = "group groups groupname team teamname gruppe groupe grupo gruppo groep équipe equipo \
                      группа 그룹 모둠 조 팀 グループ 小组";

/// Whether the column with this [`word`] for a heading names each student's group.
pub fn is_group(word: &str) -> bool {
    GROUPS.split(' ').any(|it| it == word)
}

/// A heading in small letters, without spaces and punctuation.
pub fn word(heading: &str) -> String {
    let letters = names::exact(heading).to_lowercase();
    letters.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn meaning(heading: &str) -> Option<Meaning> {
    let word = word(heading);
    let mut meanings = MEANINGS.iter();
    let (meaning, _) = meanings.find(|(_, words)| words.split(' ').any(|it| it == word))?;
    Some(*meaning)
}

/// The indices of the first rows, without titles and other rows that fill little of the table's width.
fn full_rows(rows: &[Row]) -> impl Iterator<Item = usize> {
    let filled = |row: &Row| row.iter().filter(|cell| !is_blank(cell)).count();
    let counts: Vec<usize> = rows.iter().take(TOP).map(filled).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    (0..counts.len()).filter(move |&index| counts[index] * 2 > most)
}

/// The row with headings of a known meaning, if there is one.
pub fn known_row(rows: &[Row]) -> Option<usize> {
    let known = |index: usize| {
        // `Student` may also be a role, which other rows then have too.
        let is_alone = |column: usize, cell: &String| {
            let mut same = rows.iter().take(TOP).filter(|row| row[column] == *cell);
            same.nth(1).is_none()
        };
        let cells = rows[index].iter().enumerate();
        let known =
            cells.filter(|(column, cell)| meaning(cell).is_some() && is_alone(*column, cell));
        known.count()
    };
    let rows: Vec<usize> = full_rows(rows).filter(|&index| known(index) > 0).collect();
    rows.into_iter().rev().max_by_key(|&index| known(index))
}

/// The index of the row of headings. A list that starts with its first student gets an empty one.
pub fn find_or_add(rows: &mut Vec<Row>, names_a_student: impl Fn(&Row) -> bool) -> usize {
    if let Some(known) = known_row(rows) {
        return known;
    }
    let first = full_rows(rows).next().unwrap_or(0);
    let row = &rows[first];
    if looks_like_a_student(row, rows.get(first + 1)) || names_a_student(row) {
        rows.insert(first, vec![String::new(); row.len()]);
    }
    first
}

/// Whether the row holds an address, or a number of the same form as the one below it.
fn looks_like_a_student(row: &Row, next: Option<&Row>) -> bool {
    let form = |cell: &str| cell.replace(|c: char| c.is_ascii_digit(), "0");
    let is_like = |(cell, below): (&String, &String)| {
        cell.contains(|c: char| c.is_ascii_digit()) && form(cell) == form(below)
    };
    row.iter().any(|cell| cell.contains('@'))
        || row.iter().zip(next.into_iter().flatten()).any(is_like)
}
