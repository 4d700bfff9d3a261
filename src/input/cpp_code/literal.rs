//! Spells users' text, numbers and names so that C++ takes them for nothing else.

use crate::input::arithmetic::Value;

/// These are the keywords, and the macros in lower case that compilers and C libraries define.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof union unsigned using virtual void volatile wchar_t while xor xor_eq \
    alloca assert errno i386 linux major minor offsetof std stderr stdin stdout unix";

/// Returns the C++ name of a variable, if one like its own is safe. Longer names that start with a
/// capital are left to macros and to our own code.
pub fn identifier(name: &str) -> Option<String> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.ends_with('_')
        && !name.contains("__");
    let is_taken = (name.len() > 2 && name.starts_with(|c: char| c.is_ascii_uppercase()))
        || RESERVED.split(' ').any(|word| word == name);
    is_plain.then(|| format!("{name}{}", if is_taken { "_" } else { "" }))
}

fn escaped(byte: u8, quote: u8) -> String {
    match byte {
        _ if byte == quote || byte == b'\\' => format!("\\{}", char::from(byte)),
        // Two question marks could start a trigraph.
        b'?' => "\\?".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    }
}

/// Returns a string literal. It is one line that ends in a quote, so it is safe in a comment too.
pub fn string(text: impl AsRef<[u8]>) -> String {
    let (text, mut body) = (text.as_ref(), String::new());
    let escape = |bytes: &[u8]| String::from_iter(bytes.iter().map(|&byte| escaped(byte, b'"')));
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                // Mathematical signs such as `≤` stay readable. Others might hide or reorder text.
                '×' | '·' | '\u{2200}'..='\u{22ff}' => body.push(c),
                _ => body += &escape(c.to_string().as_bytes()),
            }
        }
        body += &escape(chunk.invalid());
    }
    let keeps_length = if text.contains(&0) { "sv" } else { "" };
    format!("\"{body}\"{keeps_length}")
}

pub fn character(byte: u8) -> String {
    format!("'{}'", escaped(byte, b'\''))
}

pub fn number(value: Value) -> String {
    match i64::try_from(value.unsigned_abs()) {
        Ok(_) => value.to_string(),
        Err(_) => format!("Integer(\"{value}\")"),
    }
}
