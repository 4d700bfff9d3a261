//! What sets a small input apart: the facts about it that a solution might branch on.

use std::collections::BTreeSet;
use std::hash::Hash;

use super::answer::{fingerprint, leading_number};
use super::dictionary::tokens;
use super::edit::{cells, values};
use super::lines::Lines;
use super::moves::Vocabulary;
use crate::input::arithmetic::Value;
use crate::input::data::Data;
use crate::input::ids::VarId;
use crate::input::interval::Interval;

/// Single numbers beyond this many are not compared, since the pairs grow quadratically.
const MOST_COMPARED: usize = 8;
/// With at most this many values, or letters, each one is a trait.
const FEW_VALUES: Value = 12;
/// Values that differ by at most this much are close.
const CLOSE: Value = 2;
/// Only this many strings of one variable are looked at.
const MOST_STRINGS: usize = 6;

/// Returns the fingerprints of the traits of an input, and of how its answer relates to it.
pub fn traits(vocabulary: &Vocabulary, input: &[u8], data: &Data, answer: &[u8]) -> Vec<u64> {
    let mut found = Traits {
        vocabulary,
        list: Vec::new(),
        singles: Vec::new(),
        summaries: Vec::new(),
    };
    for (var, declared) in vocabulary.model.vars.iter().enumerate() {
        found.column(var, &values(data, var));
        if declared.is_text() {
            for (_, row) in cells(data, var).take(MOST_STRINGS) {
                found.text(var, data.columns[var].text(row).unwrap_or_default());
            }
        }
    }
    found.comparisons();
    found.rows(data);
    found.answer(input, answer);
    if Lines::of(input).is_some_and(|lines| lines.have_equal_sums()) {
        // The pairing with each other trait makes these inputs a class of their own.
        let paired: Vec<u64> = found
            .list
            .iter()
            .map(|it| fingerprint((it, "sums")))
            .collect();
        found.list.extend(paired);
    }
    found.list.sort_unstable();
    found.list.dedup();
    found.list
}

/// A quantity is named by its variable and by what it is of that variable, such as the sum.
type Quantity = ((VarId, &'static str), Value);

struct Traits<'a> {
    vocabulary: &'a Vocabulary,
    list: Vec<u64>,
    /// These are the variables that have one value.
    singles: Vec<Quantity>,
    /// These are the sums and extremes of the others.
    summaries: Vec<Quantity>,
}

impl Traits<'_> {
    fn add(&mut self, fact: impl Hash) {
        self.list.push(fingerprint(fact));
    }

    /// Returns the bound or constant that a value is next to, and how far off it is.
    fn landmark(&self, range: Interval, value: Value) -> Option<(Value, Value)> {
        let near =
            |mark: Value, reach| ((value - mark).abs() <= reach).then_some((mark, value - mark));
        let constants = &self.vocabulary.dictionary.numbers;
        near(range.nearest(0), 2)
            .or(near(range.lo, 1))
            .or(near(range.hi, 1))
            .or(near(range.hi / 2, 1))
            .or_else(|| constants.iter().find_map(|&constant| near(constant, 1)))
            .or_else(|| {
                constants
                    .iter()
                    .find_map(|&constant| near(range.hi - constant, 1))
            })
    }

    fn quantity(&mut self, (name @ (var, _), value): Quantity) {
        let range = self.vocabulary.model.vars[var].range;
        if range.width() <= FEW_VALUES {
            self.add((name, value));
        } else {
            self.add((name, self.landmark(range, value)));
        }
    }

    fn column(&mut self, var: VarId, list: &[Value]) {
        let declared = &self.vocabulary.model.vars[var];
        let (Some(&least), Some(&most)) = (list.iter().min(), list.iter().max()) else {
            return self.add((var, "absent"));
        };
        if let [value] = *list {
            if declared.range.single().is_none() {
                self.quantity(((var, "value"), value));
                self.add((var, "parity", value % 2));
                self.add((var, "digits", value.unsigned_abs().checked_ilog10()));
                self.singles.push(((var, "value"), value));
            }
            return;
        }
        let (first, last) = (list[0], list[list.len() - 1]);
        for (name, value) in [
            ("first", first),
            ("last", last),
            ("least", least),
            ("most", most),
        ] {
            self.quantity(((var, name), value));
        }
        let sum: Value = list.iter().sum();
        self.add((var, "sum", sum.signum(), sum % 2 == 0));
        self.summaries.extend([
            ((var, "sum"), sum),
            ((var, "most"), most),
            ((var, "least"), least),
        ]);
        for (name, extreme) in [("least", least), ("most", most)] {
            let repeats = list.iter().filter(|&&value| value == extreme).count();
            self.add((var, name, first == extreme, last == extreme, repeats.min(2)));
        }
        // Among a few neighbouring values, a solution is likely to count each of them.
        if (1..=CLOSE).contains(&(most - least)) {
            let count = |extreme| list.iter().filter(|&&it| it == extreme).count().min(3);
            self.add((
                var,
                "close",
                most - least,
                most % 2,
                count(least),
                count(most),
            ));
        }
        let distinct = list.iter().collect::<BTreeSet<_>>().len();
        self.add((var, "distinct", distinct.min(3), distinct == list.len()));
        let steps: Vec<Value> = list.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let directions: BTreeSet<Value> = steps.iter().map(|step| step.signum()).collect();
        self.add((var, "directions", directions));
        let widest = steps.iter().map(|step| step.abs()).max().unwrap_or(0);
        self.add((var, "widest step", self.landmark(declared.range, widest)));
    }

    /// Adds how the single numbers stand to each other, and to the sums and extremes.
    fn comparisons(&mut self) {
        let singles: Vec<Quantity> = self.singles.iter().copied().take(MOST_COMPARED).collect();
        let summaries: Vec<Quantity> = self.summaries.iter().copied().take(MOST_COMPARED).collect();
        let mut order = Vec::new();
        for (index, &(name, a)) in singles.iter().enumerate() {
            for &(other, b) in &singles[..index] {
                self.add((name, other, (a - b).clamp(-2, 2)));
                let divides = |x: Value, y: Value| x.abs() > 1 && x != y && y % x == 0;
                self.add((name, other, "divides", divides(a, b), divides(b, a)));
                order.push(a.cmp(&b));
            }
            for &(other, b) in &summaries {
                self.add((name, other, (a - b).clamp(-2, 2)));
            }
        }
        if singles.len() <= 2 && summaries.is_empty() {
            singles.iter().for_each(|&single| self.digits(single));
        }
        if singles.len() <= 4 {
            self.add(("order", order));
            let region = |&((var, _), value): &Quantity| {
                let range = self.vocabulary.model.vars[var].range;
                let marks = [range.lo, 0, range.hi / 2, range.hi];
                let is_near = |mark: &Value| (value - mark).abs() <= (range.width() / 16).min(8);
                marks.iter().position(is_near)
            };
            self.add(("regions", singles.iter().map(region).collect::<Vec<_>>()));
        }
    }

    /// Where an input is just a number or two, the problem is often about their digits.
    fn digits(&mut self, (name, value): Quantity) {
        let digits = value.unsigned_abs().to_string().into_bytes();
        let distinct = digits.iter().collect::<BTreeSet<_>>().len();
        self.add((name, "first digit", digits[0]));
        self.add((name, "last digit", value % 10));
        self.add((name, "repeated digits", (digits.len() - distinct).min(3)));
        for (position, pair) in digits.windows(2).take(3).enumerate() {
            self.add((
                name,
                "step",
                position,
                pair[0].cmp(&pair[1]),
                pair[1] == b'0',
                pair[1] == b'9',
            ));
        }
    }

    /// Adds how the numbers that share a row, such as `l` and `r`, stand to each other.
    fn rows(&mut self, data: &Data) {
        let model = &self.vocabulary.model;
        for scope in &model.scopes[1..] {
            let numbers = scope
                .vars
                .iter()
                .filter(|&&var| model.vars[var].is_number());
            let numbers: Vec<VarId> = numbers.copied().collect();
            for pair in numbers.windows(2) {
                let difference = |(_, row)| {
                    Some((data.get((pair[0], row))? - data.get((pair[1], row))?).clamp(-2, 2))
                };
                let seen: BTreeSet<Value> = cells(data, pair[0]).filter_map(difference).collect();
                self.add((pair[0], "in a row", seen));
            }
        }
    }

    fn text(&mut self, var: VarId, text: &[u8]) {
        let vocabulary = self.vocabulary;
        let words = &vocabulary.words[var];
        let alphabet = vocabulary.model.vars[var].language();
        let is_small = alphabet.is_some_and(|it| it.letters.len() as Value <= FEW_VALUES);
        let class = |letter: &u8| match letter {
            _ if is_small || words.iter().any(|word| word.contains(letter)) => *letter,
            b'a'..=b'z' => b'a' | 0x80,
            b'A'..=b'Z' => b'A' | 0x80,
            b'0'..=b'9' => b'0' | 0x80,
            _ => *letter,
        };
        self.add((var, "first letter", text.first().map(class)));
        self.add((var, "last letter", text.last().map(class)));
        let letters: BTreeSet<u8> = text.iter().copied().collect();
        self.add((
            var,
            "letters",
            letters.len().min(4),
            text.iter().eq(text.iter().rev()),
        ));
        let runs = text.chunk_by(|a, b| a == b).map(<[u8]>::len);
        let longest = runs.max().unwrap_or(0) as Value;
        self.add((var, "run", self.landmark(Interval::at_least(0), longest)));
        for word in words {
            self.word(var, text, word);
        }
    }

    /// Adds how often and where a word occurs, and whether it is narrowly missed at an end.
    fn word(&mut self, var: VarId, text: &[u8], word: &[u8]) {
        let windows = || text.windows(word.len()).enumerate();
        let starts: Vec<usize> = windows().filter(|it| it.1 == word).map(|it| it.0).collect();
        let from_ends = |start: usize| (start.min(3), (text.len() - word.len() - start).min(3));
        let (first, last) = (starts.first().copied(), starts.last().copied());
        self.add((
            var,
            word,
            "first",
            starts.len().min(3),
            first.map(|at| from_ends(at).0),
        ));
        self.add((
            var,
            word,
            "last",
            starts.len().min(3),
            last.map(|at| from_ends(at).1),
        ));
        for pair in starts.windows(2) {
            self.add((var, word, "apart", (pair[1] - pair[0]).min(word.len() + 2)));
        }
        if word.len() < 2 {
            return;
        }
        for (start, window) in windows() {
            let mut differences = (0..word.len()).filter(|&at| window[at] != word[at]);
            if let (Some(at), None) = (differences.next(), differences.next()) {
                let (before, after) = from_ends(start);
                self.add((var, word, "missed", at, before == 0, after == 0));
            }
        }
    }

    fn answer(&mut self, input: &[u8], answer: &[u8]) {
        self.add(("tokens", tokens(answer).take(4).count()));
        let Some(number) = leading_number(answer) else {
            let growth = answer.len() as Value - input.len() as Value;
            return self.add(("growth", growth.clamp(-8, 8)));
        };
        self.add((
            "answer",
            number.clamp(-12, 12),
            number.unsigned_abs().checked_ilog2(),
        ));
        for (name, value) in self.singles.clone().into_iter().take(MOST_COMPARED) {
            let excess = number.saturating_sub(value);
            self.add(("answer", name, excess.clamp(-2, 2)));
            if self.singles.len() == 1 {
                self.add((
                    "excess",
                    excess.signum(),
                    excess.unsigned_abs().checked_ilog2(),
                ));
            }
        }
    }
}
