//! The database that several servers share.

use std::collections::HashMap;
use std::error::Error as _;
use std::time::Duration;

use postgres::config::SslMode;
use postgres::types::{ToSql, Type};
use postgres::{Client, Config, Statement};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::link::{Cell, Link, Parameter, Row};
use crate::error::{Context, Error, Result};

const NOW: &str = "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)";
/// A server that hangs must not keep rows locked, and a result must be on the disk before anybody sees it.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '30s'; SET statement_timeout = '60s'; \
     SET synchronous_commit = on; SET default_transaction_isolation = 'read committed'";
/// A database that has not answered for this long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(10);

/// Where it is. No message shows this, since it may hold a password.
#[derive(Clone)]
pub struct Address {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        // The client knows only some of libpq's settings for TLS.
        let is_ours =
            |pair: &&str| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=");
        let (ours, theirs): (Vec<_>, Vec<_>) = query.split('&').partition(is_ours);
        let ours: HashMap<_, _> = url::form_urlencoded::parse(ours.join("&").as_bytes())
            .into_owned()
            .collect();
        let setting = |key, variable| {
            ours.get(key)
                .cloned()
                .or_else(|| std::env::var(variable).ok())
        };
        let mut config: Config = format!("{base}?{}", theirs.join("&"))
            .parse()
            .map_err(|cause| Error::usage(format!("--database: {}", explained(&cause))))?;
        let roots = setting("sslrootcert", "PGSSLROOTCERT");
        config.ssl_mode(match setting("sslmode", "PGSSLMODE").as_deref() {
            Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some("disable") => SslMode::Disable,
            None if roots.is_some() => SslMode::Require,
            None | Some("allow" | "prefer") if is_on_this_machine(&config) => SslMode::Disable,
            None | Some("allow" | "prefer") => SslMode::Prefer,
            Some(_) => return Err(Error::usage("--database: `sslmode` must be disable, prefer, require, verify-ca or verify-full")),
        });
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        config
            .application_name("hideseek")
            .connect_timeout(SILENCE)
            .tcp_user_timeout(SILENCE)
            .keepalives_idle(SILENCE);
        Ok(Self {
            config,
            tls: tls(roots.as_deref())?,
        })
    }
}

fn is_on_this_machine(config: &Config) -> bool {
    let is_local = |host: &postgres::config::Host| match host {
        postgres::config::Host::Tcp(name) => {
            name == "localhost"
                || name
                    .parse()
                    .is_ok_and(|it: std::net::IpAddr| it.is_loopback())
        }
        postgres::config::Host::Unix(_) => true,
    };
    config.get_hostaddrs().is_empty() && config.get_hosts().iter().all(is_local)
}

/// The certificate and its name are always checked, against `roots` or else the system's.
fn tls(roots: Option<&str>) -> Result<MakeRustlsConnect> {
    let certificates = match roots {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .reading(file.as_ref())?,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    let config = ClientConfig::builder_with_provider(crate::serve::tls::provider())
        .with_safe_default_protocol_versions()
        .doing("set up TLS")?;
    Ok(MakeRustlsConnect::new(
        config.with_root_certificates(roots).with_no_client_auth(),
    ))
}

fn explained(error: &postgres::Error) -> String {
    let cause = error.as_db_error().map(|it| it.message().to_owned());
    let cause = cause.or_else(|| error.source().map(ToString::to_string));
    cause.map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}

fn fault(error: postgres::Error) -> Error {
    let text = explained(&error);
    let cure = match text.contains("certificate") {
        true => "; if its authority is your own, add sslrootcert=FILE to the URL",
        false => "",
    };
    Error::machine(format!("cannot use the database: {text}{cure}"))
}

pub struct Postgresql {
    client: Client,
    prepared: HashMap<&'static str, Statement>,
}

impl Postgresql {
    pub fn open(address: &Address) -> Result<Self> {
        let mut client = address.config.connect(address.tls.clone()).map_err(fault)?;
        client.batch_execute(SESSION).map_err(fault)?;
        Ok(Self {
            client,
            prepared: HashMap::new(),
        })
    }
}

impl Link for Postgresql {
    fn query(&mut self, statement: &'static str, parameters: &[Parameter]) -> Result<Vec<Row>> {
        if !self.prepared.contains_key(statement) {
            let types = Vec::from_iter(parameters.iter().map(|it| bound(it).1));
            let prepared = self
                .client
                .prepare_typed(&statement.replace("NOW", NOW), &types);
            self.prepared.insert(statement, prepared.map_err(fault)?);
        }
        let values = Vec::from_iter(parameters.iter().map(|it| bound(it).0));
        let rows = self
            .client
            .query(&self.prepared[statement], &values)
            .map_err(fault)?;
        let row = |row: &postgres::Row| {
            let cells: Result<Vec<Cell>, _> = (0..row.len()).map(|at| cell(row, at)).collect();
            cells.map(|cells| Row(cells.into_iter()))
        };
        rows.iter()
            .map(row)
            .collect::<Result<_, _>>()
            .map_err(fault)
    }

    fn script(&mut self, statements: &str) -> Result<()> {
        self.client.batch_execute(statements).map_err(fault)
    }

    fn begin(&mut self) -> Result<()> {
        self.script("BEGIN")
    }

    fn lock_schema(&mut self) -> Result<()> {
        self.script("SELECT pg_advisory_xact_lock(hashtext('hideseek'))")
    }
}

fn bound<'a>(parameter: &'a Parameter) -> (&'a (dyn ToSql + Sync), Type) {
    match parameter {
        Parameter::Number(number) => (number, Type::INT8),
        Parameter::Text(text) => (text, Type::TEXT),
        Parameter::Bytes(bytes) => (bytes, Type::BYTEA),
        Parameter::List(texts) => (texts, Type::TEXT_ARRAY),
    }
}

fn cell(row: &postgres::Row, at: usize) -> Result<Cell, postgres::Error> {
    let cell = match *row.columns()[at].type_() {
        Type::INT8 => row.try_get::<_, Option<_>>(at)?.map(Cell::Number),
        Type::BYTEA => row.try_get::<_, Option<_>>(at)?.map(Cell::Bytes),
        _ => row.try_get::<_, Option<_>>(at)?.map(Cell::Text),
    };
    Ok(cell.unwrap_or_default())
}
