//! Sets of printable ASCII characters, as `chars` and `count` write them.

pub const PRINTABLE: std::ops::RangeInclusive<u8> = b' '..=b'~';
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Alphabet(u128);

impl Alphabet {
    /// Reads characters and ranges such as `a-z0-9_`. A `-` at either end stands for itself.
    pub fn parse(mut text: &[u8]) -> Result<Self, String> {
        if text.is_empty() || !text.iter().all(|c| PRINTABLE.contains(c)) {
            return Err("an alphabet is one or more printable ASCII characters".into());
        }
        let mut bits = 0;
        loop {
            let (first, last);
            (first, last, text) = match text {
                [first, b'-', last, rest @ ..] => (*first, *last, rest),
                [only, rest @ ..] => (*only, *only, rest),
                [] => return Ok(Self(bits)),
            };
            if first > last {
                return Err(format!(
                    "the range `{}-{}` runs backwards",
                    first as char, last as char
                ));
            }
            bits = (first..=last).fold(bits, |bits, c| bits | 1 << c);
        }
    }

    pub fn of(letters: &[u8]) -> Self {
        let ascii = letters.iter().filter(|c| c.is_ascii());
        Self(ascii.fold(0, |bits, c| bits | 1 << c))
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Lists the letters in ascending order, starting after the first `skipped` and wrapping round.
    pub fn rotated(self, skipped: usize) -> impl Iterator<Item = u8> {
        let rest = |bits: u128| (bits != 0).then_some(bits);
        let all = std::iter::successors(rest(self.0), move |bits| rest(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as u8);
        all.clone().skip(skipped).chain(all.take(skipped))
    }

    pub fn contains(self, c: u8) -> bool {
        c < 128 && self.0 >> c & 1 == 1
    }

    pub fn count_in(self, text: &[u8]) -> usize {
        text.iter().filter(|&&c| self.contains(c)).count()
    }
}
