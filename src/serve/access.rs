//! Who may call the server, and whom it may call.

use std::net::{IpAddr, SocketAddr};

use axum::http::request::Parts;
use subtle::ConstantTimeEq;
use url::{Host, Url};

use super::database::Callback;
use crate::error::{Error, Result};

pub struct Access {
    tokens: Vec<String>,
    admin_tokens: Vec<String>,
    origins: Vec<Url>,
    callbacks: Vec<Url>,
    is_loopback: bool,
}

impl Access {
    /// The tokens come from the environment, where no list of processes shows them.
    pub fn new(address: SocketAddr, origins: Vec<Url>, callbacks: Vec<Url>) -> Result<Self> {
        let access = Self {
            tokens: tokens_in("HIDESEEK_TOKEN")?,
            admin_tokens: tokens_in("HIDESEEK_ADMIN_TOKEN")?,
            origins,
            callbacks,
            is_loopback: address.ip().to_canonical().is_loopback(),
        };
        if !access.is_loopback && !access.needs_token() {
            return Err(Error::usage(format!(
                "other machines can reach {address}, so it needs a token; set HIDESEEK_TOKEN to a long secret"
            )));
        }
        Ok(access)
    }

    pub fn needs_token(&self) -> bool {
        !self.tokens.is_empty()
    }

    pub fn admits(&self, token: &[u8]) -> bool {
        !self.needs_token() || position(&self.tokens, token).is_some()
    }

    /// Which of the tokens the request carries.
    pub fn token_number(&self, request: &Parts) -> Option<usize> {
        position(&self.tokens, &credential(request, "X-Auth-Token")?)
    }

    pub fn has_admin(&self) -> bool {
        !self.admin_tokens.is_empty()
    }

    pub fn is_admin(&self, request: &Parts) -> bool {
        credential(request, "X-Auth-User")
            .is_some_and(|token| position(&self.admin_tokens, &token).is_some())
    }

    /// A foreign site can have its own name resolve to this machine, but it cannot pose as an address.
    pub fn is_own_host(&self, header: &str) -> bool {
        let is_stated = |host: &Host| {
            self.origins
                .iter()
                .any(|url| url.host().is_some_and(|it| it.to_owned() == *host))
        };
        host_in(header).is_some_and(|host| {
            is_loopback(&host)
                || is_stated(&host)
                || !(self.is_loopback || matches!(host, Host::Domain(_)))
        })
    }

    pub fn allows_origin(&self, header: &str) -> bool {
        self.origins
            .iter()
            .any(|url| url.origin().ascii_serialization() == header)
    }

    pub fn has_callbacks(&self) -> bool {
        !self.callbacks.is_empty()
    }

    pub fn callback_prefixes(&self) -> Vec<String> {
        self.callbacks.iter().map(Url::to_string).collect()
    }

    /// There is none unless the address is allowed. Addresses are compared once they are parsed, or `http://site` would allow `http://site.other` and
    /// `http://site/hook` would allow `http://site/hook/../admin`.
    pub fn callback(&self, address: &str) -> Option<Callback> {
        let url = Url::parse(address).ok()?;
        let path = url.path().to_lowercase();
        let hides_a_step = ["%2f", "%5c", "..;"].iter().any(|it| path.contains(it));
        let is_under = |prefix: &&Url| {
            let rest = url.path().strip_prefix(prefix.path().trim_end_matches('/'));
            prefix.origin() == url.origin()
                && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let prefix = self
            .callbacks
            .iter()
            .find(is_under)
            .filter(|_| !hides_a_step)?;
        Some(Callback {
            address: url.to_string(),
            prefix: prefix.to_string(),
        })
    }
}

/// Reads the value of `--allow-origin` or `--allow-callback`.
pub fn web_address(text: &str) -> Result<Url, String> {
    let is_plain = |url: &Url| {
        ["http", "https"].contains(&url.scheme()) && !text.contains('*') && url.query().is_none()
    };
    let url = Url::parse(text).ok().filter(is_plain);
    url.ok_or_else(|| "write it like https://judge.example.org, with no `*` and no query".into())
}

/// Whether a `Host` header names this machine alone.
pub fn is_loopback_host(header: &str) -> bool {
    host_in(header).is_some_and(|host| is_loopback(&host))
}

fn host_in(header: &str) -> Option<Host> {
    let authority: axum::http::uri::Authority =
        header.parse().ok().filter(|_| !header.contains('@'))?;
    Host::parse(authority.host()).ok()
}

fn is_loopback(host: &Host) -> bool {
    match *host {
        Host::Domain(ref name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => IpAddr::from(address).to_canonical().is_loopback(),
    }
}

/// Several are separated by spaces, as in Judge0's configuration.
fn tokens_in(variable: &str) -> Result<Vec<String>> {
    let Some(value) = std::env::var_os(variable) else {
        return Ok(Vec::new());
    };
    let tokens = Vec::from_iter(value.to_string_lossy().split_whitespace().map(String::from));
    // An empty one is most likely a secret that failed to load, which must not open the server.
    if tokens.is_empty() || !tokens.iter().all(|token| token.is_ascii()) {
        return Err(Error::usage(format!(
            "{variable} is empty or not ASCII; give it a secret, or unset it"
        )));
    }
    Ok(tokens)
}

/// A header, or else the query parameter of the same name.
fn credential(request: &Parts, name: &str) -> Option<Vec<u8>> {
    let in_query = || {
        let mut pairs = url::form_urlencoded::parse(request.uri.query()?.as_bytes());
        pairs
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.into_owned().into_bytes())
    };
    request
        .headers
        .get(name)
        .map(|value| value.as_bytes().to_vec())
        .or_else(in_query)
}

fn position(tokens: &[String], given: &[u8]) -> Option<usize> {
    tokens
        .iter()
        .position(|token| token.as_bytes().ct_eq(given).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn access(is_loopback: bool, allowed: &str) -> Access {
        let allowed = vec![web_address(allowed).unwrap()];
        Access {
            tokens: Vec::new(),
            admin_tokens: Vec::new(),
            origins: allowed.clone(),
            callbacks: allowed,
            is_loopback,
        }
    }

    #[test]
    fn a_callback_must_lie_under_its_prefix() {
        let access = access(true, "http://site.example/hook");
        for allowed in ["/hook", "/hook/7?a=b", ":80/hook/"] {
            assert!(
                access
                    .callback(&format!("http://site.example{allowed}"))
                    .is_some(),
                "{allowed}"
            );
        }
        for foreign in [
            ".other/hook",
            "@other.example/hook",
            ":81/hook",
            "/hooks",
            "/hook/../admin",
            "/hook/%2e%2e/admin",
            "/hook/..%2Fadmin",
            "/hook\\..\\admin",
        ] {
            assert!(
                access
                    .callback(&format!("http://site.example{foreign}"))
                    .is_none(),
                "{foreign}"
            );
        }
    }

    #[test]
    fn a_host_is_an_address_or_a_stated_name() {
        let hosts = [
            "localhost:1",
            "[::1]:1",
            "Judge.Example:8",
            "192.0.2.1",
            "other.example",
            "localhost.other",
            "a@localhost",
            "",
        ];
        let own = |is_loopback| {
            hosts.map(|host| {
                u8::from(access(is_loopback, "https://judge.example").is_own_host(host))
            })
        };
        assert_eq!(own(true), [1, 1, 1, 0, 0, 0, 0, 0]);
        assert_eq!(own(false), [1, 1, 1, 1, 0, 0, 0, 0]);
    }
}
