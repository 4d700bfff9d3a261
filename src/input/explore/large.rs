//! Changes an input of full size a whole column at a time, since single values matter little there.

use super::edit::{cells, fill, finish, plain_numbers, values};
use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::data::Data;
use crate::input::ids::VarId;
use crate::input::model::Model;
use crate::input::roles::is_position;

/// How the values of a small input are spread over a large one.
#[derive(Debug, Clone, Copy)]
enum Spreading {
    /// Each value is repeated in its place.
    Stretched,
    /// The values are repeated in turn.
    Tiled,
    /// The values stand evenly apart, with the value closest to zero between them.
    Padded,
}

/// What one variable is set to throughout.
#[derive(Debug, Clone, Copy)]
enum Setting {
    Greatest,
    Least,
    Alternating,
}

pub struct LargeInput<'a> {
    model: &'a Model,
    data: Data,
}

impl<'a> LargeInput<'a> {
    pub const SPREADINGS: usize = 3;

    pub(in crate::input) fn read(model: &'a Model, input: &[u8]) -> Option<Self> {
        let data = accept(model, input).ok()?;
        Some(Self { model, data })
    }

    /// Returns how many variants [`variant`](Self::variant) has.
    pub fn variants(&self) -> usize {
        self.settings().len()
    }

    fn settings(&self) -> Vec<(VarId, Setting)> {
        let all = [Setting::Greatest, Setting::Least, Setting::Alternating];
        let vars = || plain_numbers(self.model);
        let settings = all
            .into_iter()
            .flat_map(|setting| vars().map(move |var| (var, setting)));
        settings.collect()
    }

    /// Returns the input with one variable at its extremes, if that is valid and a change.
    pub fn variant(&self, index: usize) -> Option<Vec<u8>> {
        let (var, setting) = *self.settings().get(index)?;
        let range = self.model.vars[var].range;
        let value = |position: usize| match setting {
            Setting::Greatest => range.hi,
            Setting::Least => range.lo,
            Setting::Alternating => [range.hi, range.lo][position % 2],
        };
        let old = values(&self.data, var);
        let is_pointless = matches!(setting, Setting::Alternating) && old.len() < 2;
        if is_pointless || old.iter().enumerate().all(|(at, &it)| it == value(at)) {
            return None;
        }
        let mut data = self.data.clone();
        fill(&mut data, var, value);
        finish(self.model, &data).map(|(input, _)| input)
    }

    /// Returns an input of about this size with the values of `small`, which may well have the same
    /// kind of answer. `way` is below `SPREADINGS`.
    pub fn with_values_of(&self, small: &[u8], way: usize) -> Option<Vec<u8>> {
        let spreading = [Spreading::Stretched, Spreading::Padded, Spreading::Tiled][way];
        let small = accept(self.model, small).ok()?;
        let mut data = self.data.clone();
        // Small values of a position would waste the size that limits it.
        for var in plain_numbers(self.model).filter(|&var| !is_position(self.model, var)) {
            let (pattern, length) = (values(&small, var), cells(&data, var).count());
            let filler = self.model.vars[var].range.nearest(0);
            if !pattern.is_empty() {
                fill(&mut data, var, |at| {
                    spreading.value(&pattern, filler, at, length)
                });
                self.drop_remainder(&mut data, var, length % pattern.len());
            }
        }
        for (var, declared) in self.model.vars.iter().enumerate() {
            let Some(language) = declared.language() else {
                continue;
            };
            let rows = data.columns[var].len();
            let strings: Vec<_> = cells(&small, var)
                .filter_map(|it| small.columns[var].text(it.1))
                .collect();
            for row in (0..rows).filter(|_| !strings.is_empty()) {
                let pattern = spreading.value(&strings, &language.letters[..1], row, rows);
                let text = data.columns[var].text_mut(row);
                let length = text.len();
                for (at, letter) in text.iter_mut().enumerate().filter(|_| !pattern.is_empty()) {
                    *letter = spreading.value(pattern, language.letters[0], at, length);
                }
            }
        }
        finish(self.model, &data).map(|(input, _)| input)
    }

    /// Shortens the one array of `var`, so that the pattern fits it a whole number of times.
    fn drop_remainder(&self, data: &mut Data, var: VarId, remainder: usize) {
        let count = &self.model.scopes[self.model.vars[var].scope].count;
        if let [size] = count.vars()[..]
            && let [stated] = values(&self.data, size)[..]
        {
            data.columns[size].set(0, stated - remainder as Value);
        }
    }
}

impl Spreading {
    /// Returns the value at one position of `length`. The pattern ends where the array does, since
    /// a shortened array loses its front.
    fn value<T: Copy>(self, pattern: &[T], filler: T, at: usize, length: usize) -> T {
        let repeats = (length / pattern.len()).max(1);
        let at = at.saturating_sub(length.saturating_sub(repeats * pattern.len()));
        match self {
            Self::Tiled => pattern[at % pattern.len()],
            Self::Padded if !at.is_multiple_of(repeats) => filler,
            Self::Stretched | Self::Padded => pattern[at / repeats],
        }
    }
}
