//! Constraints as statements print them mean the same as their plain forms.

use crate::input::Format;

const LAYOUT: &str = "N M x_1\nA[N]\nB[N]\nS\nrepeat N { u v\nG[M] }";

fn parse(constraint: &str) -> Format {
    let bounds = "1 <= N, M <= 1000 and -10^20 <= x_1, A, B, u, v, G <= 10^20";
    let text = r#"chars(S, "ab") and len(S) <= 10^6"#;
    Format::parse(LAYOUT, &[constraint, bounds, text])
        .unwrap_or_else(|error| panic!("{constraint}: {error:?}"))
}

#[track_caller]
fn same(pasted: &str, plain: &str) {
    let meaning = |constraint| {
        let model = parse(constraint).model;
        let rules: Vec<_> = model.rules.iter().map(|rule| &rule.expr).collect();
        let totals = model
            .totals
            .iter()
            .map(|t| (&t.term, model.vars[t.var].scope));
        format!("{rules:?} {:?}", totals.collect::<Vec<_>>())
    };
    assert_eq!(meaning(pasted), meaning(plain), "{pasted}");
}

#[test]
fn numbers_and_signs() {
    for pasted in [
        r"1 \le u \le 2 \times 10^5",
        r"$$$1 \leq u \leq 2 \cdot 10^{5}$$$",
        r"\(1\leqq u\leqslant 200\,000\)",
        r"\displaystyle 1 \le \mathrm{u} \le 200{,}000.",
        "(1 ≤ u ≤ 200,000)",
        "u (1 ≤ u ≤ 200\u{2009}000)",
        "1≦u≦2×10⁵",
        "u ∈ [1, 200 000]",
        // Between double quotes, TOML makes a tab of `\t`.
        "1 ≤ u ≤ 2 \times 10^5",
    ] {
        same(pasted, "1 <= u <= 200000");
    }
    same("−10^{18} ≤ u", "-10^18 <= u");
    same("u \ne v", "u != v");
    same(r"u \in \{0,100\}", "u == 0 or u == 100");
    same(r"M \le \min(2N, 1,000)", "M <= min(2*N, 1000)");
    same(r"M \le \min(100,200)", "M <= 100");
    same("M = N(N-1)/2", "M == N*(N-1)/2");
    same(r"\frac{N}{2} \le M", "N <= M*2");
    same(r"\left\lfloor \frac{N}{2} \right\rfloor \le M", "N/2 <= M");
    same(r"10^{-6} \le u", "1e-6 <= u");
    same(r"|u| \le \lvert S \rvert", "abs(u) <= len(S)");
}

#[test]
fn commas_between_chains() {
    same("1 ≤ N ≤ 9, 2 ≤ M ≤ N", "1 <= N <= 9 and 2 <= M <= N");
    same("1 ≤ u, v ≤ N, u ≠ v", "1 <= u, v <= N and u != v");
    same(
        "$1 < u < N$, $v < M$; M < 5",
        "1 < u < N and v < M and M < 5",
    );
    same("1 < u < N, M < 9", "1 < u and u < N, M and N, M < 9");
}

#[test]
fn subscripts_and_their_ranges() {
    same(r"1 \le A_i, B_i \le 9 \ (1 \le i \le N)", "1 <= A, B <= 9");
    same("0 < G_{i,j} (1 ≤ i ≤ N, 1 ≤ j ≤ M)", "0 < G");
    same("0 < G_{ij} < x_{1}", "0 < G < x_1");
    same("uᵢ < vᵢ", "u < v");
    same("A_1 < A_N", "A[1] < A[N]");
    same("A_i < A_{i+1} (1 ≤ i ≤ N-1)", "A[i] < A[i+1]");
    same("A_i < A_{i+1} (1 ≤ i < N)", "A[i] < A[i+1]");
    same(r"\sum_{j=1}^{M} G_{i,j} \le 9", "sum(G per u) <= 9");
    same(r"\sum A_i \le 9", "sum(A) <= 9");
}

#[test]
fn one_index_pairs_two_arrays_and_a_range_leaves_out_rows() {
    let format = super::format(
        "N;A[N];B[N]",
        "1 ≤ N ≤ 9; 1 ≤ A_i ≤ B_i ≤ 9; A_i < 5 (2 ≤ i ≤ N)",
    );
    format.takes("2\n7 4\n7 4\n");
    for wrong in ["2\n7 4\n7 3\n", "2\n7 5\n7 5\n", "2\n7 4\n7 10\n"] {
        assert!(format.validate(wrong.as_bytes()).is_err(), "{wrong}");
    }
}

#[test]
fn a_pasted_sum_gives_the_names_that_a_plain_one_does() {
    let names = |total: &str| {
        let constraints = format!("1 <= t, n <= 9; 1 <= a <= 9; {total} <= 20");
        let shapes = super::format("t;repeat t { n;a[n] }", &constraints).shapes();
        shapes
            .iter()
            .map(|s| s.name().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(r"\sum a"), names("sum(a)"));
}
