//! What the queue has done with a task: running it, and telling its sender.

use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

use super::judge0::{CALLBACK_TIME, CALLBACK_TRIES};
use super::problems::Problems;
use super::queue::{Kind, Stored, Work};
use super::{grading, judge0};
use crate::engine::Request;
use crate::error::{Error, Result};

pub struct Judging {
    problems: Arc<Problems>,
    judge0: judge0::Runner,
    caller: ureq::Agent,
}

impl Judging {
    pub fn new(problems: &Arc<Problems>) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(crate::serve::tls::provider());
        // A redirect or a proxy could lead anywhere.
        let caller = ureq::Agent::config_builder()
            .max_redirects(0)
            .proxy(None)
            .http_status_as_error(false)
            .max_idle_connections(0)
            .timeout_global(Some(CALLBACK_TIME))
            .tls_config(tls.build());
        Self {
            problems: Arc::clone(problems),
            judge0: judge0::Runner::default(),
            caller: caller.build().into(),
        }
    }
}

impl Work for Judging {
    fn run(&self, request: &Request, kind: Kind, body: &[u8]) -> Result<Vec<u8>> {
        match kind {
            Kind::Judge0 => self.judge0.run(request, body),
            Kind::Grade => grading::run(request, &self.problems, body),
        }
    }

    fn call_back(&self, address: &str, stored: &Stored) -> Result<()> {
        let body = judge0::callback_body(stored);
        let put = || {
            self.caller
                .put(address)
                .content_type("application/json")
                .send(&body[..])
        };
        let mut sent = put();
        for _ in 1..CALLBACK_TRIES {
            sent = sent.or_else(|_| {
                std::thread::sleep(Duration::from_secs(1));
                put()
            });
        }
        match sent
            .map_err(|cause| Error::judge(cause.to_string()))?
            .status()
        {
            status if status.is_success() => Ok(()),
            status => Err(Error::judge(format!("it was answered with {status}"))),
        }
    }
}
