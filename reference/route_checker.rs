//! The checker of 13913: accepts every fastest route, and says what is wrong with any other output.

use super::{number, p13913, quote, tokens};

pub fn check(n: u32, k: u32, output: &[u8]) -> Result<(), String> {
    if tokens(output).next().is_none() {
        return Err("the output is empty".into());
    }
    let mut lines = output.splitn(3, |&byte| byte == b'\n');
    let claimed = read_time(lines.next().unwrap_or_default())?;
    let moves = count_moves(n, k, lines.next().unwrap_or_default())?;
    if let Some(extra) = tokens(lines.next().unwrap_or_default()).next() {
        return Err(format!("unexpected {} after the route", quote(extra)));
    }
    if moves != u64::from(claimed) {
        return Err(format!(
            "line 1 says {claimed} s, but the route takes {moves} s"
        ));
    }
    let least = p13913::fastest(n, k).time;
    if claimed > least {
        return Err(format!(
            "the route takes {claimed} s, but the fastest takes {least} s"
        ));
    }
    Ok(())
}

fn read_time(line: &[u8]) -> Result<u32, String> {
    let mut tokens = tokens(line);
    let token = tokens
        .next()
        .ok_or("line 1: expected the time, got a blank line")?;
    let time = read_number(token).map_err(|fault| format!("line 1: {fault}"))?;
    match tokens.next() {
        Some(extra) => Err(format!(
            "line 1: unexpected {} after the time; the route goes on line 2",
            quote(extra)
        )),
        None => Ok(time),
    }
}

/// The length of a legal route from N to K. The line may be huge, so its positions are not stored.
fn count_moves(n: u32, k: u32, line: &[u8]) -> Result<u64, String> {
    let mut positions = (1_u64..).zip(tokens(line)).map(|(index, token)| {
        read_number(token).map_err(|fault| format!("line 2, position {index}: {fault}"))
    });
    let mut here = positions
        .next()
        .ok_or("line 2: expected the route, got nothing")??;
    if here != n {
        return Err(format!(
            "line 2: the route starts at {here}, not at N = {n}"
        ));
    }
    let mut moves = 0;
    for next in positions {
        let next = next?;
        moves += 1;
        if here.abs_diff(next) != 1 && here.checked_mul(2) != Some(next) {
            return Err(format!(
                "line 2: move {moves}, from {here} to {next}, is neither a step nor a teleport"
            ));
        }
        here = next;
    }
    if here != k {
        return Err(format!("line 2: the route ends at {here}, not at K = {k}"));
    }
    Ok(moves)
}

fn read_number(token: &[u8]) -> Result<u32, String> {
    number(token).ok_or_else(|| {
        let fault = match token {
            [b'-', b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => "is below 0",
            _ if !token.iter().all(u8::is_ascii_digit) => "is not a plain integer",
            [b'0', ..] => "has a leading zero",
            _ => "is too large",
        };
        format!("{} {fault}", quote(token))
    })
}
