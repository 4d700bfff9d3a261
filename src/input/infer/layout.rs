//! The layouts that can be guessed, and how one reads a sample.

use super::sample::{Line, Sample, integer};

/// The most kinds of query in one block.
pub const MOST_TAGS: usize = 6;

/// A number of values or rounds. A *slot* is the position of a single value among those read so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Fixed(usize),
    Linear { slot: usize, times: i64, plus: i64 },
    Sum(usize, usize),
    Product(usize, usize),
    PowerOfTwo(usize),
}

impl Count {
    pub fn of(self, slots: &[Option<i64>]) -> Option<usize> {
        let value = |slot: usize| slots.get(slot).copied().flatten().filter(|&it| it >= 0);
        let count = match self {
            Self::Fixed(count) => return Some(count),
            Self::Linear { slot, times, plus } => {
                value(slot)?.checked_mul(times)?.checked_add(plus)
            }
            Self::Sum(left, right) => value(left)?.checked_add(value(right)?),
            Self::Product(left, right) => value(left)?.checked_mul(value(right)?),
            Self::PowerOfTwo(slot) => 2_i64.checked_pow(value(slot)?.try_into().ok()?),
        };
        count?.try_into().ok()
    }

    pub fn uses(self, wanted: usize) -> bool {
        match self {
            Self::Fixed(_) => false,
            Self::Linear { slot, .. } | Self::PowerOfTwo(slot) => slot == wanted,
            Self::Sum(left, right) | Self::Product(left, right) => {
                left == wanted || right == wanted
            }
        }
    }
}

/// What each line of a block holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Values(usize),
    Array(Count),
    /// `head` values, of which the one at `length` says how many more follow.
    List {
        head: usize,
        length: usize,
    },
    /// A first word that decides how many values follow.
    Tagged,
    /// An array that is one longer than in the row before, and starts with one value.
    Growing,
    /// An array that is one shorter than in the row before, and ends with one value.
    Shrinking,
    Sentence,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    /// One line: `singles` values, each of which takes a slot, and then perhaps an array.
    Line {
        singles: usize,
        array: Option<Count>,
    },
    Sentence,
    Block(Count, Row),
}

impl Item {
    pub fn uses(self, slot: usize) -> bool {
        match self {
            Self::Line { array, .. } => array.is_some_and(|count| count.uses(slot)),
            Self::Sentence => false,
            Self::Block(rows, Row::Array(columns)) => rows.uses(slot) || columns.uses(slot),
            Self::Block(rows, _) => rows.uses(slot),
        }
    }
}

/// What ends the cases.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum End {
    /// The value in this slot counts them.
    Counted(usize),
    LastLine,
    Eof,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub items: Vec<Item>,
    /// The items from this position on are repeated.
    pub cases: Option<(usize, End)>,
}

/// A place in a sample, with the single values that were read on the way there.
#[derive(Clone, Default)]
pub struct Cursor {
    pub line: usize,
    pub slots: Vec<Option<i64>>,
}

impl Cursor {
    /// Moves past the item if it fits, and adds the number of lines examined to `work`.
    pub fn read(&mut self, item: Item, sample: &Sample, work: &mut usize) -> Option<()> {
        let rest = &sample.lines[self.line..];
        *work += 1;
        self.line += match item {
            Item::Line { singles, array } => {
                let words = rest.first().into_iter().flat_map(Line::words);
                self.slots.extend(words.take(singles).map(integer));
                let length = array.map_or(Some(0), |count| count.of(&self.slots))?;
                match rest.first() {
                    Some(line) => (line.width == singles + length).then_some(1)?,
                    None => (array.is_some() && singles + length == 0).then_some(0)?,
                }
            }
            Item::Sentence => rest.first().map(|_| 1)?,
            Item::Block(count, row) => {
                let lines = rest.get(..count.of(&self.slots)?)?;
                self.holds(row, lines, work).then_some(lines.len())?
            }
        };
        Some(())
    }

    fn holds(&self, row: Row, lines: &[Line], work: &mut usize) -> bool {
        let Some(first) = lines.first() else {
            return true;
        };
        let is_even = first.same_width >= lines.len();
        let mut rows = lines.iter().enumerate().inspect(|_| *work += 1);
        match row {
            Row::Values(width) => is_even && first.width == width,
            Row::Array(count) => is_even && Some(first.width) == count.of(&self.slots),
            Row::Growing => rows.all(|(index, line)| line.width == index + 1),
            Row::Shrinking => rows.all(|(index, line)| line.width == lines.len() - index),
            Row::Sentence => rows.all(|(_, line)| line.text_words != 0),
            Row::List { head, length } => rows.all(|(_, line)| {
                let stated = line.words().nth(length).and_then(|word| word.parse().ok());
                line.width >= head && stated == Some(line.width - head)
            }),
            Row::Tagged => {
                let mut widths: Vec<(&str, usize)> = Vec::new();
                rows.all(|(_, line)| {
                    let tag = line.words().next().unwrap_or_default();
                    if let Some(known) = widths.iter().find(|known| known.0 == tag) {
                        return known.1 == line.width;
                    }
                    widths.push((tag, line.width));
                    let is_tag = tag.len() == 1 || line.text_words & 1 == 1;
                    is_tag && line.width <= 7 && widths.len() <= MOST_TAGS
                })
            }
        }
    }
}

impl Layout {
    pub fn is_count(&self, slot: usize) -> bool {
        self.items.iter().any(|item| item.uses(slot))
            || self.cases.is_some_and(|(_, end)| end == End::Counted(slot))
    }

    /// Reads a whole sample and returns its number of cases. `visit` gets each item's position, its
    /// lines and the slots.
    pub fn read<'a>(
        &self,
        sample: &'a Sample<'a>,
        work: &mut usize,
        mut visit: impl FnMut(usize, &'a [Line<'a>], &[Option<i64>]),
    ) -> Option<usize> {
        let mut read = |cursor: &mut Cursor, mut positions: std::ops::Range<usize>| {
            positions.try_for_each(|position| {
                let start = cursor.line;
                cursor.read(self.items[position], sample, work)?;
                visit(position, &sample.lines[start..cursor.line], &cursor.slots);
                Some(())
            })
        };
        let mut cursor = Cursor::default();
        let Some((body, end)) = self.cases else {
            read(&mut cursor, 0..self.items.len())?;
            return (cursor.line == sample.lines.len()).then_some(1);
        };
        read(&mut cursor, 0..body)?;
        let last = sample.lines.len() - usize::from(end == End::LastLine);
        let (shared, mut cases) = (cursor.slots.len(), 0);
        while cursor.line < last {
            let start = cursor.line;
            cursor.slots.truncate(shared);
            read(&mut cursor, body..self.items.len())?;
            if cursor.line == start {
                return None;
            }
            cases += 1;
        }
        let is_counted = match end {
            End::Counted(slot) => cursor.slots[slot] == Some(cases as i64),
            End::LastLine | End::Eof => true,
        };
        (is_counted && cursor.line == last).then_some(cases)
    }
}
