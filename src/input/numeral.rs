//! The one way to write each integer or decimal, in both directions. Decimals are held scaled.

use super::arithmetic::Value;
use super::model::MAX_VALUE;

#[inline]
pub fn ends_token(next: Option<&u8>) -> bool {
    matches!(next, None | Some(b' ' | b'\n' | b'\r' | b'\t'))
}

/// Returns the value and the length of the integer that starts `text`, if it is well formed and
/// fits 64 bits.
#[inline]
pub fn short_integer(text: &[u8]) -> Option<(i64, usize)> {
    let start = usize::from(text.first() == Some(&b'-'));
    let (mut end, mut size) = (start, 0u64);
    while let Some(digit @ 0..=9) = text.get(end).map(|c| c.wrapping_sub(b'0')) {
        size = size.wrapping_mul(10).wrapping_add(digit.into());
        end += 1;
    }
    let canonical = (1..=19).contains(&(end - start)) && (text[start] != b'0' || end == 1);
    let size = i64::try_from(size)
        .ok()
        .filter(|_| canonical && ends_token(text.get(end)))?;
    Some((if start == 1 { -size } else { size }, end))
}

/// Returns the value and the length of the number that starts `text`, or what is wrong with it.
pub fn read_number(text: &[u8], places: u32) -> Result<(Value, usize), &'static str> {
    if let Some((value, len)) = short_integer(text).filter(|_| places == 0) {
        return Ok((value.into(), len));
    }
    let digits = |text: &[u8]| text.iter().take_while(|c| c.is_ascii_digit()).count();
    let start = usize::from(text.first() == Some(&b'-'));
    let point = start + digits(&text[start..]);
    let whole = &text[start..point];
    let fraction = text[point..]
        .strip_prefix(b".")
        .filter(|_| places > 0)
        .unwrap_or_default();
    let fraction = &fraction[..digits(fraction)];
    let end = if fraction.is_empty() {
        point
    } else {
        point + 1 + fraction.len()
    };
    if whole.is_empty() || !ends_token(text.get(end)) {
        return Err(if places == 0 {
            "is not an integer"
        } else {
            "is not a decimal number"
        });
    }
    if whole.len() > 1 && whole[0] == b'0' {
        return Err("has a leading zero");
    }
    let padding = (places as usize)
        .checked_sub(fraction.len())
        .ok_or("has too many decimal places")?;
    let mut all = whole
        .iter()
        .chain(fraction)
        .chain(std::iter::repeat_n(&b'0', padding));
    let append =
        |size: Value, c: &u8| Some(size * 10 + Value::from(c - b'0')).filter(|&s| s <= MAX_VALUE);
    match (all.try_fold(0, append).ok_or("is out of range")?, start) {
        (0, 1) => Err("is zero with a minus sign"),
        (size, 1) => Ok((-size, end)),
        (size, _) => Ok((size, end)),
    }
}

pub fn write_number(out: &mut Vec<u8>, value: Value, places: u32) {
    match i64::try_from(value) {
        Ok(small) if places == 0 => {
            out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes())
        }
        _ => out.extend_from_slice(show_number(value, places).as_bytes()),
    }
}

pub fn show_number(value: Value, places: u32) -> String {
    if places == 0 {
        return value.to_string();
    }
    let (sign, size, unit) = (
        if value < 0 { "-" } else { "" },
        value.unsigned_abs(),
        10u128.pow(places),
    );
    format!(
        "{sign}{}.{:0width$}",
        size / unit,
        size % unit,
        width = places as usize
    )
}
