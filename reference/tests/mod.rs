//! Tests of the solvers and the checker, and the seeded inputs that they share.

mod checker;
mod fixed_hider;
mod interface;
mod literal;
mod running_hider;

/// SplitMix64, so that the samples are the same on every run.
struct Random(u64);

impl Random {
    fn up_to(&mut self, max: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ (z >> 31)) % (u64::from(max) + 1)) as u32
    }

    /// A point at any scale of distance from either end of the line.
    fn point(&mut self, max: u32) -> u32 {
        let scale = max >> self.up_to(max.ilog2());
        match self.up_to(2) {
            0 => self.up_to(scale),
            1 => max - self.up_to(scale),
            _ => self.up_to(max),
        }
    }

    /// Both ends of the line, its middle, their neighbours, and `count` more points.
    fn points(&mut self, max: u32, count: usize) -> Vec<u32> {
        let landmarks = [
            0,
            1,
            2,
            3,
            max / 4,
            max / 2 - 1,
            max / 2,
            max / 2 + 1,
            max - 2,
            max - 1,
            max,
        ];
        landmarks
            .into_iter()
            .chain((0..count).map(|_| self.point(max)))
            .collect()
    }
}
