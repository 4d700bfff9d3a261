//! Compares JSON values. Numbers keep all their digits, which a parser's own numbers would not.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

/// The values in a text. Each string begins with `s`, and each number is a string that begins with `n`.
pub fn values(text: &[u8]) -> Result<Vec<Value>, String> {
    for value in Deserializer::from_slice(text).into_iter::<IgnoredAny>() {
        value.map_err(|cause| cause.to_string())?;
    }
    let (mut marked, mut bytes) = (Vec::new(), text.iter().copied().peekable());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                marked.extend(b"\"s");
                while let Some(byte) = bytes.next() {
                    marked.push(byte);
                    match byte {
                        b'\\' => marked.extend(bytes.next()),
                        b'"' => break,
                        _ => {}
                    }
                }
            }
            b'-' | b'0'..=b'9' => {
                marked.extend([b'"', b'n', byte]);
                let is_in_number = |byte: &u8| b"0123456789+-.eE".contains(byte);
                marked.extend(std::iter::from_fn(|| bytes.next_if(is_in_number)));
                marked.push(b'"');
            }
            _ => marked.push(byte),
        }
    }
    let values: Result<Vec<Value>, _> = Deserializer::from_slice(&marked).into_iter().collect();
    match values {
        Ok(values) if values.is_empty() => Err("it is empty".into()),
        values => values.map_err(|cause| cause.to_string()),
    }
}

/// How far a number may be from the answer's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tolerance {
    None,
    /// Only what another order of the same arithmetic can cause, and only where the answer has a fraction.
    Rounding,
    /// An absolute or relative error.
    Within(f64),
}

pub fn are_equal(wanted: &[Value], got: &[Value], tolerance: Tolerance) -> bool {
    wanted.len() == got.len()
        && wanted
            .iter()
            .zip(got)
            .all(|(a, b)| is_equal(a, b, tolerance))
}

fn is_equal(wanted: &Value, got: &Value, tolerance: Tolerance) -> bool {
    match (wanted, got) {
        (Value::Array(wanted), Value::Array(got)) => are_equal(wanted, got, tolerance),
        (Value::Object(wanted), Value::Object(got)) => {
            let is_there = |(key, value)| {
                got.get::<String>(key)
                    .is_some_and(|it| is_equal(value, it, tolerance))
            };
            wanted.len() == got.len() && wanted.iter().all(is_there)
        }
        (Value::String(wanted), Value::String(got)) => {
            match wanted.strip_prefix('n').zip(got.strip_prefix('n')) {
                Some((wanted, got)) => {
                    decimal(wanted) == decimal(got) || is_close(wanted, got, tolerance)
                }
                None => wanted == got,
            }
        }
        _ => wanted == got,
    }
}

fn is_close(wanted: &str, got: &str, tolerance: Tolerance) -> bool {
    let finite = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite());
    let Some((a, b)) = finite(wanted).zip(finite(got)) else {
        return false;
    };
    match tolerance {
        Tolerance::None => false,
        Tolerance::Rounding => wanted.contains(['.', 'e', 'E']) && (a - b).abs() <= 1e-12 * a.abs(),
        Tolerance::Within(error) => (a - b).abs() <= error * a.abs().max(1.0),
    }
}

/// The sign, the significant digits and the power of ten, which are the same however a number is written.
fn decimal(number: &str) -> (bool, String, i128) {
    let (digits, power) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let all = format!("{whole}{fraction}");
    let all = all.trim_start_matches(['-', '0']);
    let significant = all.trim_end_matches('0');
    if significant.is_empty() {
        return Default::default();
    }
    let shift = (all.len() - significant.len()) as i128 - fraction.len() as i128;
    let power = i128::from(power.parse::<i64>().unwrap_or(i64::MAX));
    (number.starts_with('-'), significant.into(), power + shift)
}

/// What is wrong with an input that should have one JSON value on each line.
pub fn fault_in_arguments(input: &[u8]) -> Option<String> {
    let lines = (1..).zip(input.split(|&byte| byte == b'\n'));
    lines.filter(|(_, line)| !line.trim_ascii().is_empty()).find_map(|(number, line)| {
        serde_json::from_slice::<IgnoredAny>(line).err()?;
        Some(format!(
            "line {number} of the input is not JSON; write each of the function's arguments on a line of its own"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_equal_however_they_are_written() {
        for (answer, output, expected) in [
            (
                r#"{"a": [1, 2.0], "b": null}"#,
                r#"{"b":null,"a":[1e0,2]}"#,
                true,
            ),
            (r#""\u00e9\"1""#, r#""é\"1""#, true),
            ("0 true false", "-0.0\ntrue\nfalse", true),
            (
                "15511210043330985984000000",
                "15511210043330985984000001",
                false,
            ),
            ("1", r#""1""#, false),
            ("1", r#""n1""#, false),
            ("1", "true", false),
            ("1", "1 1", false),
            ("10", "1", false),
            ("0.3", "0.30000000000000004", false),
        ] {
            let [wanted, got] = [answer, output].map(|text| values(text.as_bytes()).unwrap());
            assert_eq!(
                are_equal(&wanted, &got, Tolerance::None),
                expected,
                "{answer} {output}"
            );
        }
    }
}
