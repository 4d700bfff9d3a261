//! `prime` and `gcd`: what they accept, and what is generated and shrunk under them.

use std::collections::BTreeSet;

use super::{edge, format, rows, text};
use crate::input::primes::is_prime;

fn has_no_divisor(n: i64) -> bool {
    n > 1 && (2..).take_while(|d| d * d <= n).all(|d| n % d != 0)
}

fn euclid(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { euclid(b, a % b) }
}

#[test]
fn the_primality_test_agrees_with_trial_division() {
    for n in (-5..6000).chain((1 << 32) - 100..(1 << 32) + 100) {
        assert_eq!(is_prime(n.into()), has_no_divisor(n), "{n}");
    }
}

#[test]
fn strong_pseudoprimes_are_composite() {
    let pseudoprimes = [
        151 * 751 * 28351,
        48781 * 97561,
        149_491 * 747_451 * 34_233_211,
        399_165_290_221 * 798_330_580_441,
        1_287_836_182_261 * 2_575_672_364_521,
    ];
    assert!(!pseudoprimes.into_iter().any(is_prime));
    let primes = [(1 << 61) - 1, (1 << 64) - 59, (1 << 64) + 13, (1 << 89) - 1];
    assert!(primes.into_iter().all(is_prime));
}

#[test]
fn edge_cases_land_on_the_nearest_prime() {
    let single = format("p", "1 <= p <= 10^9; prime(p)");
    single.says("91\n", "line 1: p = 91 breaks `prime(p)`");
    assert_eq!(text(&edge(&single, "p-max")), "999999937\n");
    assert_eq!(text(&edge(&single, "p-min")), "2\n");
    let composite = format("p", "2 <= p <= 97; not prime(p)");
    assert_eq!(text(&edge(&composite, "p-max")), "96\n");
    assert_eq!(text(&edge(&composite, "p-min")), "4\n");
    format("p", "1 <= p <= 9; p == 1 or prime(p)").takes("1\n");
}

#[test]
fn arrays_of_primes_have_full_size_and_shrink_to_primes() {
    let format = format("n;p[n]", "1 <= n <= 500; 1 <= p <= 10^6; prime(p)");
    let input = edge(&format, "max-random");
    let primes = &rows(&input)[1];
    assert!(primes.iter().all(|&p| has_no_divisor(p)));
    assert!(BTreeSet::from_iter(primes).len() > 450);
    let fails = |input: &[u8]| rows(input)[1].iter().any(|&p| p > 90);
    assert_eq!(
        super::shrinking::shrunk(&format, &input, usize::MAX, fails),
        "1\n97\n"
    );
}

#[test]
fn rules_about_a_gcd_are_met_by_varied_rows() {
    type Check = fn(&[i64]) -> bool;
    let rules: [(&str, Check); 6] = [
        ("gcd(a, b) == 1", |r| euclid(r[0], r[1]) == 1),
        ("gcd(a, b) == c", |r| euclid(r[0], r[1]) == r[2]),
        ("gcd(a, b) > 1", |r| euclid(r[0], r[1]) > 1),
        ("gcd(a, b) == 1009", |r| euclid(r[0], r[1]) == 1009),
        ("gcd(a, b) >= 5000", |r| euclid(r[0], r[1]) >= 5000),
        ("gcd(a, b, c) == 360", |r| {
            euclid(euclid(r[0], r[1]), r[2]) == 360
        }),
    ];
    for (rule, holds) in rules {
        let constraints = format!("1 <= n <= 500; 1 <= a, b, c <= 10^9; {rule}");
        let format = format("n;repeat n { a b c }", &constraints);
        let rows = rows(&edge(&format, "max-random"));
        assert!(rows[1..].iter().all(|row| holds(row)), "{rule}");
        let pairs = rows[1..].iter().filter(|row| row[0] != row[1]);
        let different = BTreeSet::from_iter(pairs).len();
        assert!(different > 250, "{rule}: {different}");
    }
}

#[test]
fn a_gcd_ignores_signs_and_zeros() {
    format("a b g", "-20 <= a, b, g <= 20; gcd(a, b) == g")
        .takes("-12 18 6\n")
        .takes("0 -7 7\n")
        .takes("0 0 0\n")
        .says(
            "4 6 1\n",
            "line 1: g = 1 breaks `gcd(a, b) == g`, where b = 6 and a = 4",
        );
}
