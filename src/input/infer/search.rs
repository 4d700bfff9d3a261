//! Lists the layouts that read every sample, simplest first.
//!
//! Each item has a cost that is low for the forms that statements often use. The search extends the
//! cheapest unfinished layout by one item, in all samples at once. The items of repeated cases are
//! proposed by each sample's first case, and then tried on the rest.

use std::collections::{BTreeMap, HashMap};

use super::layout::{Count, Cursor, End, Item, Layout, Row};
use super::sample::{Line, Sample};

/// The most lines and items examined, beyond a few passes over the samples.
const WORK: usize = 3_000_000;
const MOST_LAYOUTS: usize = 6;
const MOST_ITEMS: usize = 14;
/// A longer line is taken for an array.
const MOST_SINGLES: usize = 8;
/// Only this many of the first single values are tried as counts.
const MOST_SLOTS: usize = 16;

#[derive(Clone)]
struct Partial {
    layout: Layout,
    cursors: Vec<Cursor>,
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    /// The key is the cost, and then the order of arrival.
    queue: BTreeMap<(usize, usize), Partial>,
    arrivals: usize,
    work: usize,
}

pub fn layouts<'a>(samples: &'a [Sample<'a>]) -> impl Iterator<Item = Layout> {
    let mut search = Search {
        samples,
        queue: BTreeMap::new(),
        arrivals: 0,
        work: 0,
    };
    search.push(0, Layout::default(), vec![Cursor::default(); samples.len()]);
    let budget = WORK + 20 * samples.iter().map(|it| it.lines.len()).sum::<usize>();
    let mut visits = HashMap::new();
    let next = move || {
        while search.work < budget {
            let ((cost, _), partial) = search.queue.pop_first()?;
            if search.is_finished(&partial.layout) {
                return Some(partial.layout);
            }
            // Only the cheapest few ways to one place go on. A first case is weak evidence, so it gets more.
            let lines: Vec<usize> = partial.cursors.iter().map(|it| it.line).collect();
            let visited = visits.entry((lines, partial.layout.cases)).or_insert(0);
            *visited += 1;
            let allowed = if partial.layout.cases.is_some() {
                24
            } else {
                4
            };
            if *visited <= allowed && partial.layout.items.len() < MOST_ITEMS {
                search.extend(cost, &partial);
                search.start_cases(cost, &partial);
            }
        }
        None
    };
    std::iter::from_fn(next).take(MOST_LAYOUTS)
}

impl Search<'_> {
    fn push(&mut self, cost: usize, layout: Layout, cursors: Vec<Cursor>) {
        self.arrivals += 1;
        self.work += 20;
        self.queue
            .insert((cost, self.arrivals), Partial { layout, cursors });
    }

    fn is_finished(&mut self, layout: &Layout) -> bool {
        let cases: Option<Vec<usize>> = (self.samples.iter())
            .map(|sample| layout.read(sample, &mut self.work, |_, _, _| {}))
            .collect();
        cases.is_some_and(|cases| layout.cases.is_none() || cases.iter().any(|&count| count > 1))
    }

    fn start_cases(&mut self, cost: usize, partial: &Partial) {
        let Partial { layout, cursors } = partial;
        if layout.cases.is_some() || layout.items.len() > 2 {
            return;
        }
        let unused = (0..cursors[0].slots.len()).filter(|&slot| !layout.is_count(slot));
        let mut ends: Vec<_> = unused.map(|slot| (End::Counted(slot), 35)).collect();
        let last = |sample: &Sample| sample.lines.last().map(|line| line.text.to_owned());
        let closing = last(&self.samples[0]).unwrap_or_default();
        let closings = ["0", "-1", "#", ".", "*", "END", "end"];
        if closing.split(' ').all(|word| closings.contains(&word))
            && self
                .samples
                .iter()
                .all(|it| last(it).as_ref() == Some(&closing))
        {
            ends.push((End::LastLine, 55));
        }
        ends.push((End::Eof, 150));
        for (end, price) in ends {
            let mut layout = layout.clone();
            layout.cases = Some((layout.items.len(), end));
            self.push(cost + price, layout, cursors.clone());
        }
    }

    fn extend(&mut self, cost: usize, partial: &Partial) {
        for (item, price) in self.items(partial) {
            let read = |(sample, cursor): (&Sample, &Cursor)| {
                let mut cursor = cursor.clone();
                cursor.read(item, sample, &mut self.work).map(|()| cursor)
            };
            let moved: Option<Vec<Cursor>> = self
                .samples
                .iter()
                .zip(&partial.cursors)
                .map(read)
                .collect();
            let Some(cursors) = moved else { continue };
            let spans: Vec<&[Line]> = (self.samples.iter().zip(&partial.cursors).zip(&cursors))
                .map(|((sample, from), to)| &sample.lines[from.line..to.line])
                .collect();
            if let Some(doubt) = doubt(item, &spans, partial.layout.cases.is_some()) {
                let mut layout = partial.layout.clone();
                layout.items.push(item);
                self.push(cost + price + doubt, layout, cursors);
            }
        }
    }

    /// Returns the items that may come next, with their costs.
    fn items(&self, partial: &Partial) -> Vec<(Item, usize)> {
        let next = || {
            (self.samples.iter().zip(&partial.cursors))
                .filter_map(|(sample, cursor)| sample.lines.get(cursor.line))
        };
        let Some(first) = next().next() else {
            return Vec::new();
        };
        let slots = partial.cursors[0].slots.len();
        let counts = counts(&partial.layout, slots);
        let line = |singles, array| Item::Line { singles, array };
        let mut items = Vec::new();
        if first.width <= MOST_SINGLES {
            items.push((line(first.width, None), 20 + 10 * first.width));
        } else {
            items.push((line(0, Some(Count::Fixed(first.width))), 110));
        }
        items.extend(
            counts
                .iter()
                .map(|&(count, price)| (line(0, Some(count)), 25 + price)),
        );
        for singles in 1..=3 {
            for slot in slots..slots + singles {
                let count = Count::Linear {
                    slot,
                    times: 1,
                    plus: 0,
                };
                items.push((line(singles, Some(count)), 60 + 10 * singles));
            }
        }
        if next().any(|line| line.text_words != 0) {
            items.push((Item::Sentence, 90));
        }

        let mut rows = vec![
            (Row::Tagged, 62),
            (Row::Growing, 45),
            (Row::Shrinking, 45),
            (Row::Sentence, 90),
        ];
        for head in 1..=4 {
            rows.extend((0..head).map(|length| (Row::List { head, length }, 50 + 5 * head)));
        }
        for width in next().map(|line| line.width).filter(|&width| width > 0) {
            let row = if width <= MOST_SINGLES {
                (Row::Values(width), 10 * width)
            } else {
                (Row::Array(Count::Fixed(width)), 90)
            };
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        let fits_all = |count: Count| {
            self.samples
                .iter()
                .zip(&partial.cursors)
                .all(|(sample, cursor)| {
                    let line = sample.lines.get(cursor.line);
                    line.is_none_or(|line| count.of(&cursor.slots) == Some(line.width))
                })
        };
        let columns = counts.iter().filter(|(count, _)| fits_all(*count));
        rows.extend(columns.map(|&(count, price)| (Row::Array(count), 22 + price)));
        let fixed = next()
            .map(|line| line.same_kinds)
            .min()
            .filter(|&rows| rows >= 3);
        let fixed = fixed.map(|rows| (Count::Fixed(rows), 90));
        for &(count, price) in counts.iter().chain(&fixed) {
            let is_possible = self
                .samples
                .iter()
                .zip(&partial.cursors)
                .all(|(sample, cursor)| {
                    let left = sample.lines.len() - cursor.line;
                    count.of(&cursor.slots).is_some_and(|rows| rows <= left)
                });
            if is_possible {
                // In `4 3` and three rows of three, the square is chance, and the 4 counts vertices.
                let is_chance = |row| {
                    row == Row::Array(count)
                        && next().all(|line| line.width == first.width && line.width <= 4)
                        && (0..slots)
                            .any(|slot| !count.uses(slot) && !partial.layout.is_count(slot))
                };
                let block = |&(row, cost): &(Row, usize)| {
                    (
                        Item::Block(count, row),
                        20 + price + cost + 20 * usize::from(is_chance(row)),
                    )
                };
                items.extend(rows.iter().map(block));
            }
        }
        items
    }
}

/// Returns the counts that the slots allow, with their costs. A value that counts nothing yet is preferred.
fn counts(layout: &Layout, slots: usize) -> Vec<(Count, usize)> {
    const FORMS: [(i64, i64, usize); 8] = [
        (1, 0, 0),
        (1, -1, 14),
        (1, 1, 28),
        (2, 0, 28),
        (3, 0, 40),
        (1, -2, 50),
        (2, -1, 50),
        (2, 1, 50),
    ];
    // The number of cases is hardly ever a size within them.
    let unlikely = |slot| match layout.cases {
        Some((_, End::Counted(counter))) if counter == slot => 120,
        _ => 0,
    };
    let mut counts = Vec::new();
    for slot in 0..slots.min(MOST_SLOTS) {
        let reuse = unlikely(slot) + if layout.is_count(slot) { 3 } else { 0 };
        let linear = |(times, plus, price)| (Count::Linear { slot, times, plus }, price + reuse);
        counts.extend(FORMS.map(linear));
        counts.push((Count::PowerOfTwo(slot), 45 + unlikely(slot)));
        counts.push((Count::Product(slot, slot), 55 + unlikely(slot)));
        for other in slot.saturating_sub(2)..slot {
            let price = 55 + unlikely(slot) + unlikely(other);
            counts.extend([
                (Count::Sum(other, slot), price),
                (Count::Product(other, slot), price),
            ]);
        }
    }
    counts
}

/// Returns the extra cost of an item that fits these lines poorly, or `None` if nothing speaks for it.
fn doubt(item: Item, spans: &[&[Line]], is_first_case: bool) -> Option<usize> {
    let firsts = || spans.iter().filter_map(|span| span.first());
    let first = firsts().next()?;
    let is_mixed =
        firsts().any(|line| line.width == first.width && line.text_words != first.text_words);
    let mixes_an_array = || {
        firsts()
            .any(|line| ![0, line.width.min(8)].contains(&(line.text_words.count_ones() as usize)))
    };
    let (is_mixed, is_single) = match item {
        Item::Line { array: None, .. } => (is_mixed, false),
        Item::Line { singles, .. } => (
            singles == 0 && mixes_an_array(),
            firsts().all(|line| line.width <= singles + 1),
        ),
        Item::Sentence => (false, false),
        Item::Block(_, row) => {
            let changes =
                |span: &&[Line]| span.first().is_some_and(|it| it.same_kinds < span.len());
            let is_mixed = match row {
                Row::Values(_) => is_mixed || spans.iter().any(changes),
                Row::Array(_) => mixes_an_array() || spans.iter().any(changes),
                _ => false,
            };
            (is_mixed, spans.iter().all(|span| span.len() <= 1))
        }
    };
    let for_single = if is_first_case { 8 } else { 25 };
    Some(45 * usize::from(is_mixed) + for_single * usize::from(is_single))
}
