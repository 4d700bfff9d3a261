//! The two things that a browser keeps: the token, and the language that was last used.

use axum::http::header::{self, HeaderMap, HeaderName};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const TOKEN: &str = "hideseek_token";
pub const LANGUAGE: &str = "hideseek_language";

pub fn read(request: &HeaderMap, name: &str) -> Option<String> {
    let lines = request.get_all(header::COOKIE).iter();
    // Another site on this host may have set cookies that are not ASCII.
    let mut pairs = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let value = pairs.find_map(|pair| {
        let pair = str::from_utf8(pair).ok()?.trim();
        pair.strip_prefix(name)?.strip_prefix('=')
    })?;
    Some(percent_decode_str(value).decode_utf8_lossy().into())
}

/// The header that answers `request`. No script can read the cookie, and no other site can have it sent.
pub fn set(request: &HeaderMap, name: &str, value: &str) -> [(HeaderName, String); 1] {
    // Only the origin tells that a proxy in front speaks HTTPS.
    let origin = request.get(header::ORIGIN);
    let is_secure = origin.is_some_and(|it| it.as_bytes().starts_with(b"https://"));
    let secure = if is_secure { "; Secure" } else { "" };
    let value = utf8_percent_encode(value, NON_ALPHANUMERIC);
    let cookie = format!("{name}={value}; Path=/; HttpOnly; SameSite=Strict{secure}");
    [(header::SET_COOKIE, cookie)]
}
