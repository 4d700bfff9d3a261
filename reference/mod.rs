//! The reference solvers of the built-in problems, by id.
//!
//! Each `p<id>.rs` is also a complete submission, so those files share no code with anything.

mod p12851;
mod p13549;
mod p13913;
mod p1697;
mod p17071;
mod plain;
mod route_checker;
#[cfg(test)]
mod tests;

/// The largest N and K of the problems whose hider stands still.
const FIXED_MAX: u32 = 100_000;
/// The largest N and K of the problem whose hider runs.
const RUNNING_MAX: u32 = p17071::END as u32;

type Solver = fn(input: &[u8]) -> Result<Vec<u8>, String>;
type Checker = fn(input: &[u8], output: &[u8]) -> Result<Result<(), String>, String>;

/// What `builtin:<id>` stands for in a spec.
pub struct Builtin {
    pub id: &'static str,
    /// The name under which `source` compiles alone.
    pub file_name: &'static str,
    pub source: &'static str,
    /// Never panics or hangs: a malformed or out-of-range input is an `Err`.
    pub solve: Solver,
    /// For a problem with several right answers. The outer `Err` is a bad input, which is the judge's
    /// fault; the inner one says why the output is wrong.
    pub check: Option<Checker>,
    /// `check` as a C++ output validator, for an exported package.
    pub standalone_check: Option<&'static str>,
    /// An ordinary breadth-first search, the baseline that `solve` is timed against.
    pub plain: Solver,
}

pub const ALL: &[Builtin] = &[
    Builtin {
        id: "17071",
        file_name: "p17071.rs",
        source: include_str!("p17071.rs"),
        solve: |input| parse(input, RUNNING_MAX).map(|(n, k)| p17071::answer(n, k)),
        check: None,
        standalone_check: None,
        plain: |input| parse(input, RUNNING_MAX).map(|(n, k)| plain::meeting_time(n, k)),
    },
    Builtin {
        id: "13913",
        file_name: "p13913.rs",
        source: include_str!("p13913.rs"),
        solve: |input| parse(input, FIXED_MAX).map(|(n, k)| p13913::answer(n, k)),
        check: Some(|input, output| {
            parse(input, FIXED_MAX).map(|(n, k)| route_checker::check(n, k, output))
        }),
        standalone_check: Some(include_str!("route_checker.cpp")),
        plain: |input| parse(input, FIXED_MAX).map(|(n, k)| plain::route(n, k)),
    },
    Builtin {
        id: "13549",
        file_name: "p13549.rs",
        source: include_str!("p13549.rs"),
        solve: |input| parse(input, FIXED_MAX).map(|(n, k)| p13549::answer(n, k)),
        check: None,
        standalone_check: None,
        plain: |input| parse(input, FIXED_MAX).map(|(n, k)| plain::time_with_free_teleports(n, k)),
    },
    Builtin {
        id: "12851",
        file_name: "p12851.rs",
        source: include_str!("p12851.rs"),
        solve: |input| parse(input, FIXED_MAX).map(|(n, k)| p12851::answer(n, k)),
        check: None,
        standalone_check: None,
        plain: |input| parse(input, FIXED_MAX).map(|(n, k)| plain::time_and_ways(n, k)),
    },
    Builtin {
        id: "1697",
        file_name: "p1697.rs",
        source: include_str!("p1697.rs"),
        solve: |input| parse(input, FIXED_MAX).map(|(n, k)| p1697::answer(n, k)),
        check: None,
        standalone_check: None,
        plain: |input| parse(input, FIXED_MAX).map(|(n, k)| plain::time(n, k)),
    },
];

pub fn find(id: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.id == id)
}

/// Reads `N K`, each from 0 to `max`. Exact spacing is the validator's concern, not the solvers'.
fn parse(input: &[u8], max: u32) -> Result<(u32, u32), String> {
    let mut tokens = tokens(input);
    let mut read = |name| {
        let token = tokens
            .next()
            .ok_or_else(|| format!("the input ends before {name}; expected `N K`"))?;
        number(token).filter(|&value| value <= max).ok_or_else(|| {
            format!(
                "{name} must be an integer from 0 to {max}, not {}",
                quote(token)
            )
        })
    };
    let pair = (read("N")?, read("K")?);
    match tokens.next() {
        Some(extra) => Err(format!("the input has {} after `N K`", quote(extra))),
        None => Ok(pair),
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The value of a token written as a judge would write it: digits only, with no leading zero.
fn number(token: &[u8]) -> Option<u32> {
    if matches!(token, [] | [b'0', _, ..]) {
        return None;
    }
    token.iter().try_fold(0_u32, |value, &byte| {
        value
            .checked_mul(10)?
            .checked_add(char::from(byte).to_digit(10)?)
    })
}

/// The start of a token, made safe to print.
fn quote(token: &[u8]) -> String {
    const SHOWN_CHARS: usize = 20;
    // Enough bytes for one character more than is shown, so a huge token is never copied.
    let start = String::from_utf8_lossy(&token[..token.len().min(4 * (SHOWN_CHARS + 1))]);
    let mut chars = start.chars();
    let shown: String = chars
        .by_ref()
        .take(SHOWN_CHARS)
        .flat_map(char::escape_debug)
        .collect();
    format!(
        "`{shown}{}`",
        if chars.next().is_some() { "..." } else { "" }
    )
}
