//! Ranges that stay near the numbers in the samples.

use super::sample::integer;
use super::values::{Integers, Words, all};

/// Returns the first of 10, 20, 50, 100 and so on that is at least `value`.
pub fn round_up(value: i64) -> i64 {
    let powers = (1..=18).map(|exponent| 10_i64.pow(exponent));
    let mut round = powers.flat_map(|power| [power, 2 * power, 5 * power]);
    round.find(|&bound| bound >= value).unwrap_or(value)
}

fn written(value: i64) -> String {
    let zeros = (5..=18).rev().find(|&zeros| value % 10_i64.pow(zeros) == 0);
    match zeros.map(|zeros| (value / 10_i64.pow(zeros), zeros)) {
        Some((1, zeros)) => format!("10^{zeros}"),
        Some((factor @ (-5..=-1 | 2..=5), zeros)) => format!("{factor}*10^{zeros}"),
        _ => value.to_string(),
    }
}

/// Returns the bounds of a name. A positive one goes down to `floor`, and never to 0 unless a sample does.
pub fn range(runs: &Integers, floor: i64, is_count: bool) -> (i64, i64) {
    let least = all(runs).min().unwrap_or(1);
    let most = all(runs).max().unwrap_or(1);
    // Many values from a few are codes, such as the kind of a query, and others would mean nothing.
    let spread = most.saturating_sub(least).saturating_add(1);
    if !is_count && spread <= 4 && all(runs).count() as i64 >= (2 * spread).max(4) {
        return (least, most);
    }
    if least < 0 {
        let high = round_up(most.max(least.saturating_neg()));
        let low = if least == -1 { -1 } else { least.min(-high) };
        return (low, high);
    }
    (least.min(floor), round_up(most))
}

pub fn between(name: &str, (low, high): (i64, i64)) -> String {
    format!("{} <= {name} <= {}", written(low), written(high))
}

/// Returns the constraints of a name whose values are all decimals.
pub fn decimals(name: &str, runs: &Words) -> Option<Vec<String>> {
    let (mut places, mut least, mut most) = (0, f64::MAX, 0_f64);
    for word in all(runs) {
        let (whole, fraction) = word.split_once('.').unwrap_or((word, "0"));
        let is_fraction = !fraction.is_empty() && fraction.bytes().all(|it| it.is_ascii_digit());
        if !is_fraction || (whole != "-0" && integer(whole).is_none()) {
            return None;
        }
        let value: f64 = word.parse().ok()?;
        (places, least, most) = (
            places.max(fraction.len()),
            least.min(value),
            most.max(value.abs()),
        );
    }
    if places > 18 {
        return None;
    }
    let high = if most <= 1.0 {
        1
    } else {
        round_up(most.ceil() as i64)
    };
    let bounds = match least {
        ..0.0 => between(name, (-high, high)),
        0.0 => between(name, (0, high)),
        _ => format!("0 < {name} <= {}", written(high)),
    };
    Some(vec![format!("decimals({name}, {places})"), bounds])
}
