//! Sizes and durations, as people write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes. `MB` means 2^20, as on judges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self.0 {
            bytes @ ..1024 => format!("{bytes} B"),
            1024..0x10_0000 => format!("{} KB", self.as_kib()),
            bytes if bytes % (1 << 20) == 0 || bytes >= 100 << 20 => {
                format!("{} MB", self.as_mib())
            }
            bytes => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
        };
        f.pad(&text)
    }
}

impl FromStr for ByteSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = quantity(text, "MB", "B, KB, MB or GB", |unit| match unit {
            "b" => Some(1.0),
            "k" | "kb" | "kib" => Some(1024.0),
            "m" | "mb" | "mib" => Some(1024.0 * 1024.0),
            "g" | "gb" | "gib" => Some(1024.0 * 1024.0 * 1024.0),
            _ => None,
        })?;
        if !(1.0..=(1u64 << 40) as f64).contains(&bytes) {
            return Err(format!(
                "`{text}` is out of range; write a size from 1B to 1024GB"
            ));
        }
        Ok(Self(bytes.round() as u64))
    }
}

/// Parses `0.25s`, `250ms`, `2m` or `1h`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, "s", "ms, s, m or h", seconds_in)?;
    duration_from_seconds(seconds)
        .ok_or_else(|| format!("`{text}` is out of range; write a time from 1ms to 24h"))
}

/// Parses `10m`, `24h` or `30d`.
pub fn parse_period(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, "h", "s, m, h or d", seconds_in)?;
    (1.0..=3650.0 * 86_400.0)
        .contains(&seconds)
        .then(|| Duration::from_secs_f64(seconds))
        .ok_or_else(|| format!("`{text}` is out of range; write a time from 1s to 3650d"))
}

fn seconds_in(unit: &str) -> Option<f64> {
    match unit {
        "ms" => Some(0.001),
        "s" | "sec" | "second" | "seconds" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86_400.0),
        _ => None,
    }
}

/// A duration from 1 ms to a day, in whole milliseconds.
pub fn duration_from_seconds(seconds: f64) -> Option<Duration> {
    (0.001..=86_400.0)
        .contains(&seconds)
        .then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

fn quantity(
    text: &str,
    usual: &str,
    units: &str,
    scale: fn(&str) -> Option<f64>,
) -> Result<f64, String> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim();
    let Ok(value) = number.parse::<f64>() else {
        return Err(format!(
            "`{text}` is not a number with a unit; write it like \"2{usual}\""
        ));
    };
    if unit.is_empty() {
        return Err(format!("`{text}` has no unit; write \"{number}{usual}\""));
    }
    let factor =
        scale(&unit.to_lowercase()).ok_or_else(|| format!("unknown unit `{unit}`; use {units}"))?;
    Ok(value * factor)
}

/// A limit, in seconds: `0.25 s`.
pub fn seconds(duration: Duration) -> String {
    format!("{} s", duration.as_millis() as f64 / 1000.0)
}

/// A measurement: `0.4 ms`, `14 ms`, `2.31 s`.
pub fn measured(duration: Duration) -> String {
    match duration.as_secs_f64() * 1000.0 {
        ms if ms < 9.95 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{:.2} s", ms / 1000.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_as_people_write_them() {
        assert_eq!("512MB".parse(), Ok(ByteSize::mib(512)));
        assert_eq!(" 1.5 gib".parse(), Ok(ByteSize::mib(1536)));
        assert_eq!(parse_duration("0.25s"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_duration("250 ms"), Ok(Duration::from_millis(250)));
    }

    #[test]
    fn a_bad_quantity_says_what_to_write() {
        assert_eq!(
            parse_duration("2"),
            Err("`2` has no unit; write \"2s\"".into())
        );
        assert_eq!(
            "256".parse::<ByteSize>(),
            Err("`256` has no unit; write \"256MB\"".into())
        );
        for text in ["", "0s", "-1s", "1e99s", "nan", "infs", "1,5s", "1초"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_short() {
        assert_eq!(ByteSize::kib(7270).to_string(), "7.1 MB");
        assert_eq!(ByteSize::mib(512).to_string(), "512 MB");
        assert_eq!(seconds(Duration::from_millis(250)), "0.25 s");
        assert_eq!(measured(Duration::from_micros(14_200)), "14 ms");
    }
}
