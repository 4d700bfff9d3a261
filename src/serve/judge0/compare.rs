//! Judge0's comparison: only white space at the end of a line, or of the whole, does not count.

pub fn is_expected(output: &[u8], expected: &[u8]) -> bool {
    lines(output).eq(lines(expected))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trim_end(text).split(|&byte| byte == b'\n').map(trim_end)
}

/// Ruby counts NUL and the vertical tab as white space here.
fn trim_end(text: &[u8]) -> &[u8] {
    let last = text
        .iter()
        .rposition(|byte| !b" \t\n\x0b\x0c\r\0".contains(byte));
    &text[..last.map_or(0, |last| last + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trailing_space_is_ignored() {
        for output in ["1 2\n3", "1 2 \r\n3\t\n\n \n", "1 2\0\n3\x0b"] {
            assert!(is_expected(output.as_bytes(), b"1 2\n3\n"), "{output:?}");
        }
        for output in [
            " 1 2\n3",
            "1  2\n3",
            "\n1 2\n3",
            "1 2\n\n3",
            "1 2 3",
            "1 2",
            "1 2\n3\n4",
        ] {
            assert!(!is_expected(output.as_bytes(), b"1 2\n3\n"), "{output:?}");
        }
    }
}
