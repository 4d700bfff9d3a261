//! Writes a guessed layout in the input language, with names and constraints.

use std::collections::{BTreeMap, HashSet};

use super::layout::{Count, End, Item, Layout, Row};
use super::relations::{self, Column};
use super::sample::{Line, Sample};
use super::values::{self, Run, all};
use super::{numbers, strings};

const SIZES: &[&str] = &["n", "m", "q", "p", "r"];
const NUMBERS: &[&str] = &["a", "b", "c", "d", "x", "y", "z", "u", "v", "w"];
const STRINGS: &[&str] = &["s", "t", "g"];
/// Sizes in a loop get a cap on their total once the loop could hold this many values.
const LARGE_TOTAL: i64 = 100_000;

#[derive(Default)]
pub struct Table {
    pub layout: String,
    /// The types and ranges, without which the layout is no format.
    pub bounds: Vec<String>,
    pub relations: Vec<String>,
}

/// One place where an item was read.
struct Place<'a> {
    lines: &'a [Line<'a>],
    slots: Vec<Option<i64>>,
}

/// What a name stands for, which decides its range.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A value that takes the next slot.
    Single,
    Repeated,
    /// The length of the rest of its row.
    Length,
}

struct Writer<'a> {
    layout: &'a Layout,
    table: Table,
    taken: HashSet<String>,
    /// The names of the slots so far.
    names: Vec<String>,
    /// The slots that may bound other values.
    limits: Vec<usize>,
    /// The most cases in a sample, once the items are inside the loop of cases.
    cases: Option<i64>,
    is_first_single: bool,
    /// The slot that bounds the column being written, if that is an end of an edge or a range.
    end_limit: Option<usize>,
}

pub fn write(layout: &Layout, samples: &[Sample]) -> Option<Table> {
    let mut places: Vec<Vec<Place>> = layout.items.iter().map(|_| Vec::new()).collect();
    let mut most_cases = 1;
    for sample in samples {
        let cases = layout.read(sample, &mut 0, |position, lines, slots| {
            let slots = slots.to_vec();
            places[position].push(Place { lines, slots });
        })?;
        most_cases = most_cases.max(cases as i64);
    }
    let mut writer = Writer {
        layout,
        table: Table::default(),
        taken: HashSet::new(),
        names: Vec::new(),
        limits: Vec::new(),
        cases: None,
        is_first_single: true,
        end_limit: None,
    };
    for (position, (&item, places)) in layout.items.iter().zip(&places).enumerate() {
        if let Some((_, end)) = layout.cases.filter(|(body, _)| *body == position) {
            writer.open_cases(end, most_cases, samples.first()?.lines.last()?.text);
        }
        writer.item(item, places);
    }
    if writer.cases.take().is_some() {
        writer.line("}");
    }
    Some(writer.table)
}

/// Returns the words that `pick` takes from each line, with one run for each place.
fn words<'a, I: IntoIterator<Item = &'a str>>(
    places: &'a [Place<'a>],
    pick: impl Fn(&'a Line<'a>) -> I,
) -> Vec<Run<'a, &'a str>> {
    let run = |place: &'a Place<'a>| Run {
        values: place.lines.iter().flat_map(&pick).collect(),
        slots: &place.slots,
    };
    places.iter().map(run).collect()
}

impl Writer<'_> {
    fn line(&mut self, text: &str) {
        let indent = if self.cases.is_some() { "  " } else { "" };
        self.table.layout += &format!("{indent}{text}\n");
    }

    fn name(&mut self, pool: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", pool[0]));
        let mut names = pool.iter().map(|&name| name.to_owned()).chain(numbered);
        names
            .find(|name| self.taken.insert(name.clone()))
            .unwrap_or_default()
    }

    fn count(&self, count: Count) -> String {
        let names = &self.names;
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Linear {
                slot,
                times: 1,
                plus: 0,
            } => names[slot].clone(),
            Count::Linear {
                slot,
                times: 1,
                plus,
            } => format!("{}{plus:+}", names[slot]),
            Count::Linear {
                slot,
                times,
                plus: 0,
            } => format!("{times}*{}", names[slot]),
            Count::Linear { slot, times, plus } => format!("{times}*{}{plus:+}", names[slot]),
            Count::Sum(left, right) => format!("{}+{}", names[left], names[right]),
            Count::Product(left, right) => format!("{}*{}", names[left], names[right]),
            Count::PowerOfTwo(slot) => format!("2^{}", names[slot]),
        }
    }

    fn open_cases(&mut self, end: End, most: i64, last_line: &str) {
        let mut until = |what: String| {
            let name = self.name(&["t", "cases"]);
            self.table
                .bounds
                .push(numbers::between(&name, (1, numbers::round_up(most))));
            format!("{name} until {what}")
        };
        let rounds = match end {
            End::LastLine => until(format!("\"{last_line}\"")),
            End::Eof => until("eof".into()),
            End::Counted(slot) => self.names[slot].clone(),
        };
        self.line(&format!("repeat {rounds} {{"));
        (self.cases, self.is_first_single) = (Some(most), true);
    }

    fn item(&mut self, item: Item, places: &[Place]) {
        let text = match item {
            Item::Line { singles, array } => {
                let mut parts = self.row(places, 0..singles, |_| Role::Single, None);
                if let Some(count) = array {
                    let column = self.column(
                        &words(places, |line| line.words().skip(singles)),
                        Role::Repeated,
                    );
                    self.sequence(&column, count);
                    parts.push(format!("{}[{}]", column.name, self.count(count)));
                }
                if parts.is_empty() {
                    "\"\"".into()
                } else {
                    parts.join(" ")
                }
            }
            Item::Sentence => {
                self.column(&words(places, |line| [line.text]), Role::Repeated)
                    .name
            }
            Item::Block(count, row) => self.block(count, row, places),
        };
        text.lines().for_each(|line| self.line(line));
    }

    fn block(&mut self, count: Count, row: Row, places: &[Place]) -> String {
        let mut rounds = self.count(count);
        let array = |writer: &mut Self, skip: usize, length: &str| {
            let column = writer.column(
                &words(places, |line| line.words().skip(skip)),
                Role::Repeated,
            );
            format!("{}[{length}]", column.name)
        };
        let body = match row {
            Row::Values(width) => self
                .row(places, 0..width, |_| Role::Repeated, Some(count))
                .join(" "),
            Row::Array(columns) => {
                let length = self.count(columns);
                array(self, 0, &length)
            }
            Row::List { head, length } => {
                let role = |position| {
                    if position == length {
                        Role::Length
                    } else {
                        Role::Repeated
                    }
                };
                let names = self.row(places, 0..head, role, None);
                format!("{} {}", names.join(" "), array(self, head, &names[length]))
            }
            Row::Growing | Row::Shrinking => {
                let index = self.name(&["row"]);
                let length = if row == Row::Growing {
                    index.clone()
                } else {
                    format!("{rounds}+1-{index}")
                };
                rounds += &format!(" as {index}");
                array(self, 0, &length)
            }
            Row::Sentence => {
                self.column(&words(places, |line| [line.text]), Role::Repeated)
                    .name
            }
            Row::Tagged => {
                return format!(
                    "repeat {rounds} {{\n  oneof {{\n{}  }}\n}}",
                    self.branches(places)
                );
            }
        };
        format!("repeat {rounds} {{ {body} }}")
    }

    fn branches(&mut self, places: &[Place]) -> String {
        let lines = places.iter().flat_map(|place| place.lines);
        let widths: BTreeMap<&str, usize> = lines
            .filter_map(|line| Some((line.words().next()?, line.width)))
            .collect();
        let mut text = String::new();
        for (tag, width) in widths {
            let mut columns = Vec::new();
            for position in 1..width {
                let runs = words(places, |line| {
                    line.words()
                        .nth(position)
                        .filter(|_| line.words().next() == Some(tag))
                });
                columns.push(self.column(&runs, Role::Repeated));
            }
            self.compare(&columns, 2);
            let is_number = tag.bytes().all(|byte| byte.is_ascii_digit());
            let tag = if is_number {
                tag.to_owned()
            } else {
                format!("{tag:?}")
            };
            let parts: Vec<String> = [tag]
                .into_iter()
                .chain(columns.into_iter().map(|it| it.name))
                .collect();
            text += &format!("    {}\n", parts.join(" "));
        }
        text
    }

    /// Names the words at these positions of each line. `rounds` is given for a block of plain rows.
    fn row(
        &mut self,
        places: &[Place],
        positions: std::ops::Range<usize>,
        role: impl Fn(usize) -> Role,
        rounds: Option<Count>,
    ) -> Vec<String> {
        let ends = rounds.filter(|_| positions.len() >= 2).and_then(|count| {
            let both = values::integers(&words(places, |line| line.words().take(2)))?;
            relations::limit_of_ends(&both, &self.limits, count)
        });
        let columns: Vec<Column> = positions
            .map(|position| {
                self.end_limit = ends.filter(|_| position < 2);
                self.column(
                    &words(places, |line| line.words().nth(position)),
                    role(position),
                )
            })
            .collect();
        self.end_limit = None;
        match (&columns[..], rounds) {
            ([only], Some(count)) => {
                self.sequence(only, count);
                if only.runs.is_empty() && self.cases.is_none() {
                    let rows = words(places, |line| [line.text]);
                    self.table
                        .relations
                        .extend(strings::markers(&only.name, &rows));
                }
            }
            ([first, second, ..], Some(count)) if !self.graph(first, second, count) => {
                self.table.relations.extend(relations::order(first));
                self.compare(&columns, 4);
            }
            ([_, _, ..], None) if self.has_only_singles() => self.compare(&columns, 3),
            _ => {}
        }
        columns.into_iter().map(|column| column.name).collect()
    }

    fn has_only_singles(&self) -> bool {
        (self.layout.items.iter()).all(|item| matches!(item, Item::Line { array: None, .. }))
    }

    fn compare(&mut self, columns: &[Column], enough: usize) {
        let compared = columns
            .windows(2)
            .filter_map(|pair| relations::comparison(&pair[0], &pair[1], enough));
        self.table.relations.extend(compared);
    }

    fn sequence(&mut self, column: &Column, count: Count) {
        let is_one_short = matches!(
            count,
            Count::Linear {
                times: 1,
                plus: -1,
                ..
            }
        );
        if is_one_short && relations::are_parents(&column.runs) {
            self.table
                .relations
                .push(format!("{}[i] <= i", column.name));
        } else {
            self.table.relations.extend(relations::order(column));
        }
    }

    /// Adds the graph words for two columns, and tells whether there were any.
    fn graph(&mut self, from: &Column, to: &Column, count: Count) -> bool {
        if from.runs.is_empty() || to.runs.is_empty() {
            return false;
        }
        for slot in self.limits.clone() {
            let mut found = relations::graph(from, to, slot);
            // Pairs within the length of an array are more often ranges of it than edges.
            let may_be_ranges = self.layout.is_count(slot) && found != ["tree"];
            if may_be_ranges || (found == ["tree"] && !count.uses(slot) && from.runs.len() < 3) {
                found.retain(|_| !may_be_ranges);
                found.iter_mut().for_each(|word| *word = "simple");
            }
            let stated = |word| format!("{word}({}, {}, {})", self.names[slot], from.name, to.name);
            self.table.relations.extend(found.iter().map(stated));
            if !found.is_empty() {
                return true;
            }
        }
        false
    }

    /// Names and bounds one value. The column has no runs unless it holds integers.
    fn column<'a>(&mut self, words: &[Run<'a, &'a str>], role: Role) -> Column<'a> {
        let slot = self.names.len();
        let is_count = role == Role::Length || (role == Role::Single && self.layout.is_count(slot));
        let is_digits = !is_count && strings::are_digits(words, slot);
        let column = match values::integers(words).filter(|_| !is_digits) {
            Some(runs) => self.integers(runs, role, is_count),
            None => {
                let is_decimal = !is_digits && numbers::decimals("", words).is_some();
                let name = self.name(if is_decimal { NUMBERS } else { STRINGS });
                let decimals = numbers::decimals(&name, words).filter(|_| is_decimal);
                let bounds =
                    decimals.unwrap_or_else(|| strings::constraints(&name, words, &self.names));
                self.table.bounds.extend(bounds);
                Column {
                    name,
                    runs: Vec::new(),
                    limit: None,
                }
            }
        };
        if role == Role::Single {
            self.names.push(column.name.clone());
        }
        column
    }

    fn integers<'a>(&mut self, runs: Vec<Run<'a, i64>>, role: Role, is_count: bool) -> Column<'a> {
        let slot = self.names.len();
        let is_single = role == Role::Single;
        let counts_cases =
            is_single && self.layout.cases == Some((1, End::Counted(slot))) && slot == 0;
        let name = self.name(match role {
            Role::Single if counts_cases => &["t"],
            Role::Single if is_count || !self.has_only_singles() => SIZES,
            Role::Length => &["size"],
            _ => NUMBERS,
        });
        // The main size is often at least 2, so it is 1 only if a sample shows that.
        let is_main = is_single && !counts_cases && std::mem::take(&mut self.is_first_single);
        let floor = if is_main && !self.has_only_singles() {
            2
        } else {
            1
        };
        let is_exponent = self.layout.items.iter().any(|item| {
            let power = Count::PowerOfTwo(slot);
            is_single && matches!(*item, Item::Line { array: Some(count), .. } | Item::Block(count, _) if count == power)
        });
        let (low, mut high) = numbers::range(&runs, floor, is_count || is_single);
        if is_exponent {
            high = all(&runs).max().unwrap_or(high);
        }
        let rounds = match role {
            Role::Length => runs.iter().map(|run| run.values.len() as i64).max(),
            _ => self.cases,
        };
        if is_count && rounds.is_some_and(|rounds| rounds.saturating_mul(high) > LARGE_TOTAL) {
            let total = numbers::round_up(all(&runs).fold(0, i64::saturating_add));
            self.table.bounds.push(format!("sum({name}) <= {total}"));
        }
        let limits = self
            .limits
            .iter()
            .copied()
            .filter(|&it| !is_single || self.layout.is_count(it));
        // A few codes, such as the kinds of a query, have nothing to do with a size.
        let is_code = !is_single && high <= 2;
        let is_free = is_code || (is_single && is_count);
        let limit = self
            .end_limit
            .or_else(|| relations::limit(&runs, limits))
            .filter(|_| !is_free);
        let column = Column { name, runs, limit };
        match relations::limited(&column, &self.names) {
            Some(rule) => self.table.bounds.push(format!("{} <= {rule}", low.min(1))),
            None => self
                .table
                .bounds
                .push(numbers::between(&column.name, (low, high))),
        }
        if is_single && !counts_cases {
            self.limits.push(slot);
        }
        column
    }
}
