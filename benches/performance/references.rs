//! The reference solvers against ordinary breadth-first search.

use std::hint::black_box;

use hideseek::input::Rng;
use hideseek::reference::ALL;
use rand::{Rng as _, SeedableRng};

use crate::measure::{Bench, in_turns, row};

/// The fast solver goes over the inputs this often in a turn, so that its turn is long enough to time.
const REPEATS: usize = 50;

pub fn against_plain_search(_: &Bench) {
    let mut rng = Rng::seed_from_u64(1);
    let mut ratios = Vec::new();
    for builtin in ALL {
        let in_range = |k: &u32| (builtin.solve)(format!("0 {k}\n").as_bytes()).is_ok();
        let largest = (1..10)
            .map(|step| step * 100_000)
            .take_while(in_range)
            .last()
            .unwrap();
        let pairs = std::iter::repeat_with(|| {
            (
                rng.next_u32() % (largest + 1),
                rng.next_u32() % (largest + 1),
            )
        });
        let inputs: Vec<String> = pairs
            .filter(|(n, k)| n < k)
            .take(100)
            .map(|(n, k)| format!("{n} {k}\n"))
            .collect();
        let pass = |solve: fn(&[u8]) -> Result<Vec<u8>, String>| {
            inputs
                .iter()
                .for_each(|input| _ = black_box(solve(input.as_bytes())))
        };
        let [plain, fast] = in_turns(
            7,
            [&mut || pass(builtin.plain), &mut || {
                (0..REPEATS).for_each(|_| pass(builtin.solve))
            }],
        );
        ratios.push(format!(
            "{}: {:.0}×",
            builtin.id,
            plain / fast * REPEATS as f64
        ));
    }
    row(
        "References in process, random N < K",
        "at least 100× as fast as plain BFS; 20× where the hider runs",
        &ratios.join(", "),
    );
}
