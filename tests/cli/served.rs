//! A server of each test's own on a free loopback port, and a client for it.

use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Desk, Running};

pub struct Served {
    pub running: Running,
    pub client: Client,
}

impl Served {
    pub fn start(desk: &Desk, arguments: &str) -> Self {
        Self::of(Self::command(desk, arguments))
    }

    /// For a test that sets the environment itself.
    pub fn command(desk: &Desk, arguments: &str) -> Command {
        desk.command(&format!("serve --listen 127.0.0.1:0 {arguments}"))
    }

    pub fn of(command: Command) -> Self {
        let running = Running::start(command);
        let said = running.until("serving:");
        let address = said
            .rsplit_once("http://")
            .unwrap()
            .1
            .split('/')
            .next()
            .unwrap();
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(300)));
        let client = Client {
            address: address.into(),
            agent: config.build().into(),
        };
        Self { running, client }
    }
}

impl std::ops::Deref for Served {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

#[derive(Clone)]
pub struct Client {
    /// Such as `127.0.0.1:2358`.
    pub address: String,
    agent: ureq::Agent,
}

impl Client {
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let (head, mut body) = self.agent.run(request.body(body)?)?.into_parts();
        let body = body.with_config().limit(1 << 30).read_to_vec()?;
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8(body).unwrap(),
        })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        self.try_send(method, path, headers, body).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send(
            "POST",
            path,
            &[("Content-Type", "application/json")],
            body.to_string().as_bytes(),
        )
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "no {text:?} in\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.text.contains(text), "{text:?} in\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("no JSON in\n{}", self.text))
    }
}
