//! The names that the format lets files have.

pub fn legal(name: &str) -> String {
    let legal = |(position, c): (usize, char)| match c {
        '.' | '-' if position > 0 => c,
        _ if c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    name.chars().enumerate().map(legal).take(200).collect()
}

/// Judges run things in the order of their names, which the padded number keeps.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    let width = count.to_string().len();
    format!("{:0width$}-{}", index + 1, legal(name).replace('.', "_"))
}
