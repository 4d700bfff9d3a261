//! Finds the rows of a roster that go by a name, in the columns that can be trusted to name students.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::headings::{Meaning, meaning};
use super::layout::Layout;
use super::names::{self, LONG_NUMBER};
use super::sheet::Row;

/// No more rows are kept for one spelling, so that the work stays linear.
pub const MOST_ROWS: usize = 10;

/// A student's name, in every form that is looked for.
pub struct Wanted {
    /// Only for a number or a login, where `007` is not `7` and `s.one` is not `sone`.
    exact: Option<String>,
    pub loose: Vec<String>,
    /// The long numbers in a name such as `hw1_20231234`, and the text around them.
    numbers: Vec<String>,
    rest: Vec<String>,
}

impl Wanted {
    /// A person's name, as a platform gives it.
    pub fn person(name: &str) -> Self {
        Self {
            exact: None,
            loose: names::loose(name),
            numbers: Vec::new(),
            rest: Vec::new(),
        }
    }

    /// A name that somebody chose for a file or an account.
    pub fn label(name: &str) -> Self {
        let runs = name.split(|c: char| !c.is_ascii_digit());
        let numbers = runs.filter(|run| run.len() >= LONG_NUMBER);
        Self {
            exact: Some(names::exact(name))
                .filter(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_graphic())),
            loose: names::loose(name),
            numbers: numbers.filter_map(names::number).collect(),
            rest: names::loose(&name.replace(|c: char| c.is_ascii_digit(), " ")),
        }
    }

    pub fn either(name: &str, other: &str) -> Self {
        Self {
            exact: None,
            loose: [names::loose(name), names::loose(other)].concat(),
            ..Self::label(name)
        }
    }

    fn spellings(&self) -> impl Iterator<Item = &String> {
        let loose = self.loose.iter().chain(&self.numbers).chain(&self.rest);
        self.exact.iter().chain(loose)
    }

    pub fn any_in(class: &[Self], row: &Row) -> bool {
        let cells = row
            .iter()
            .cloned()
            .chain(row.windows(2).map(|it| it.join(" ")));
        let spellings: HashSet<String> = cells.flat_map(|it| names::loose(&it)).collect();
        let mut wanted = class
            .iter()
            .flat_map(|it| it.loose.iter().chain(&it.numbers));
        wanted.any(|it| spellings.contains(it))
    }
}

type Rows = HashMap<String, Vec<usize>>;

/// One column, or two that hold a name together, with its rows by their spellings.
struct Key {
    columns: Vec<usize>,
    exact: Rows,
    loose: Rows,
}

impl Key {
    fn new(columns: Vec<usize>, rows: &[Row], layout: &Layout, wanted: &HashSet<&String>) -> Self {
        let (mut exact, mut loose) = (Rows::new(), Rows::new());
        for &index in &layout.people {
            let add = |to: &mut Rows, spelling: String| {
                if wanted.contains(&spelling) {
                    let found = to.entry(spelling).or_default();
                    if found.len() < MOST_ROWS && found.last() != Some(&index) {
                        found.push(index);
                    }
                }
            };
            let cells: Vec<&str> = columns.iter().map(|&it| rows[index][it].trim()).collect();
            let text = cells.join(" ");
            let mailbox = text.split_once('@').map(|(mailbox, _)| mailbox);
            for text in [&*text].into_iter().chain(mailbox) {
                add(&mut exact, names::exact(text));
                for spelling in names::loose(text) {
                    add(&mut loose, spelling);
                }
            }
        }
        Self {
            columns,
            exact,
            loose,
        }
    }

    fn knows(&self, name: &Wanted) -> bool {
        let mut spellings = name.loose.iter().chain(&name.numbers);
        spellings.any(|it| self.loose.contains_key(it))
    }
}

pub struct Index {
    keys: Vec<Key>,
}

impl Index {
    /// The `others` can be looked up too, but have no say in which columns count.
    /// With `are_people`, the names are not taken for logins or addresses that they happen to resemble.
    pub fn new(
        rows: &[Row],
        layout: &Layout,
        class: &[Wanted],
        others: &[Wanted],
        are_people: bool,
    ) -> Self {
        let headings = &rows[layout.heading];
        let wanted = class
            .iter()
            .chain(others)
            .flat_map(Wanted::spellings)
            .collect();
        let key = |columns| Key::new(columns, rows, layout, &wanted);
        let columns = layout.naming_columns(headings);
        let known = known_columns(headings, &columns, are_people);
        let mut keys: Vec<Key> = known.into_iter().map(key).collect();

        // One chance hit, as of `1.c` in a column of scores, must not give anybody a grade.
        let found_in = |keys: &[Key]| {
            let is_found = |name: &&Wanted| keys.iter().any(|key| key.knows(name));
            class.iter().filter(is_found).count()
        };
        let half = class.len().min(layout.people.len()).div_ceil(2);
        let least = half.max(if keys.is_empty() { 1 } else { 2 });
        for together in [1, 2] {
            if found_in(&keys) < half {
                let rest = columns.windows(together).map(|it| key(it.to_vec()));
                keys.extend(rest.filter(|key| found_in(std::slice::from_ref(key)) >= least));
            }
        }
        Self { keys }
    }

    /// Every row that this name may stand for.
    pub fn rows(&self, name: &Wanted) -> BTreeSet<usize> {
        let find = |rows: fn(&Key) -> &Rows, spellings: &[String]| -> BTreeSet<usize> {
            let in_key = |key| spellings.iter().filter_map(move |it| rows(key).get(it));
            self.keys
                .iter()
                .flat_map(in_key)
                .flatten()
                .copied()
                .collect()
        };
        let mut found = find(|key| &key.exact, name.exact.as_slice());
        if found.is_empty() {
            found = find(|key| &key.loose, &name.loose);
        }
        if found.is_empty() {
            found = find(|key| &key.loose, &name.numbers);
            // A slip in the number must not give the work to somebody whom the name contradicts.
            let named = find(|key| &key.loose, &name.rest);
            if !found.is_empty() && found.is_disjoint(&named) {
                found.extend(named);
            }
        }
        found
    }

    /// The first of the columns in which the most students were found.
    pub fn best_column(&self) -> Option<usize> {
        let best = self.keys.iter().rev().max_by_key(|key| key.loose.len())?;
        best.columns.first().copied()
    }
}

fn known_columns(headings: &Row, columns: &[usize], are_people: bool) -> Vec<Vec<usize>> {
    let with = |wanted: Meaning| {
        let columns = columns.iter().copied();
        columns.filter(move |&column| meaning(&headings[column]) == Some(wanted))
    };
    let (first, last) = (
        with(Meaning::FirstName).next(),
        with(Meaning::LastName).next(),
    );
    let full = with(Meaning::FullName).next();
    let mut known = match (first, last, full) {
        (Some(first), Some(last), _) => {
            let full = with(Meaning::FullName).map(|column| vec![column]);
            full.chain([vec![first, last]]).collect()
        }
        // Beside `Vorname` or `성`, the word for a name means its other half.
        (Some(half), None, Some(other)) | (None, Some(half), Some(other)) => {
            vec![vec![half, other]]
        }
        _ => Vec::from_iter(with(Meaning::FullName).map(|column| vec![column])),
    };
    if !are_people {
        known.extend(with(Meaning::Account).map(|column| vec![column]));
    }
    known
}
