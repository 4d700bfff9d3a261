//! Bytes that need not be text, and base64 as Judge0 reads and writes it.

use std::ops::Deref;

use base64::Engine;
use base64::alphabet;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// They are stored in base64.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decoded = STANDARD.decode(String::deserialize(deserializer)?);
        decoded.map(Self).map_err(serde::de::Error::custom)
    }
}

/// Foreign characters are skipped, and padding ends the data.
pub fn from_base64(text: &str) -> Vec<u8> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &alphabet::STANDARD,
        NO_PAD.with_decode_allow_trailing_bits(true),
    );
    let mut digits = Vec::with_capacity(text.len());
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/' {
            digits.push(byte);
        } else if byte == b'=' && digits.len() % 4 >= 2 {
            break;
        }
    }
    // One digit alone holds no byte.
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    LENIENT.decode(digits).expect("only digits are left")
}

/// In lines of 60 characters, each with its line end.
pub fn to_base64(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() / 45 * 61 + 61);
    for line in bytes.chunks(45) {
        STANDARD.encode_string(line, &mut text);
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoding_skips_what_is_foreign() {
        for text in ["aGk=", "aGk", "a G\r\nk=\n", "=aGé!k=aGk=", "aGl"] {
            assert_eq!(from_base64(text), b"hi", "{text}");
        }
        assert_eq!(from_base64("aGkha"), b"hi!");
    }

    proptest::proptest! {
        #[test]
        fn any_text_decodes_and_any_bytes_come_back(text: String, bytes: Vec<u8>) {
            assert!(from_base64(&text).len() <= text.len());
            let encoded = to_base64(&bytes);
            assert!(encoded.lines().all(|line| line.len() <= 60));
            assert_eq!(from_base64(&encoded), bytes);
        }
    }
}
