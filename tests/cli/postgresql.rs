//! A private PostgreSQL on loopback, and servers that share it.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;

use crate::durability::{can_serve, doubling, result_of, submit};
use crate::harness::{Desk, Outcome, have, skip};
use crate::rows::eventually;
use crate::served::Served;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

struct Cluster {
    programs: PathBuf,
    folder: TempDir,
    port: u16,
}

impl Cluster {
    fn new() -> Option<Self> {
        let debians = std::fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path().join("bin"));
        let search = std::env::var_os("PATH").unwrap_or_default();
        let Some(programs) = debians
            .chain(std::env::split_paths(&search))
            .find(|it| it.join("initdb").is_file())
        else {
            skip("PostgreSQL is not installed");
            return None;
        };
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        // Outgoing connections take ports from 32768 up, and so cannot take this one during a restart.
        let first = 20_000
            + folder
                .path()
                .to_string_lossy()
                .bytes()
                .fold(0, |sum, it| (sum * 31 + u32::from(it)) % 10_000);
        let port = (first as u16..32_000)
            .find(|&port| std::net::TcpListener::bind(("127.0.0.1", port)).is_ok())
            .unwrap();
        let cluster = Self {
            programs,
            folder,
            port,
        };
        cluster
            .run(
                "initdb",
                "-D data -U judge -A trust --no-sync --no-locale -E UTF8",
            )
            .exits(0);
        Some(cluster)
    }

    fn run(&self, program: &str, arguments: &str) -> Outcome {
        let mut command = Command::new(
            Some(self.programs.join(program))
                .filter(|it| it.exists())
                .unwrap_or(program.into()),
        );
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        Outcome::of(
            command
                .current_dir(&self.folder)
                .args(shlex::split(arguments).unwrap()),
        )
    }

    fn start(&self, settings: &str) {
        let settings = format!(
            "-p {} -h 127.0.0.1 -c unix_socket_directories= {settings}",
            self.port
        );
        self.run(
            "pg_ctl",
            &format!("start -D data -l log -w -t 120 -o '{settings}'"),
        )
        .exits(0);
    }

    /// As in a crash, with no checkpoint.
    fn stop(&self) -> Outcome {
        self.run("pg_ctl", "stop -D data -m immediate -w")
    }

    fn url(&self) -> String {
        format!(
            "postgres://judge:the-password@localhost:{}/postgres",
            self.port
        )
    }

    fn client(&self) -> postgres::Client {
        postgres::Client::connect(&self.url(), postgres::NoTls).unwrap()
    }

    fn count(&self, query: &str) -> i64 {
        self.client().query_one(query, &[]).unwrap().get(0)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
fn two_servers_finish_each_submission_once_through_a_kill_and_a_restart_of_the_database() {
    const COUNT: u32 = 120;
    let Some(cluster) = can_serve().then(Cluster::new).flatten() else {
        return;
    };
    cluster.start("");
    let desk = Desk::new();
    let start = || Served::start(&desk, &format!("-j 2 --database {}", cluster.url()));
    let (doomed, survivor) = std::thread::scope(|scope| {
        let other = scope.spawn(start);
        (start(), other.join().unwrap())
    });
    let log_endings = "CREATE TABLE endings (token TEXT);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO endings VALUES (NEW.token); RETURN NEW; END';
        CREATE TRIGGER noted AFTER UPDATE ON hideseek_submissions FOR EACH ROW EXECUTE FUNCTION note()";
    cluster.client().batch_execute(log_endings).unwrap();

    // The first few last long enough to be under way on both servers when the trouble comes.
    let request = |n| doubling(n, if n < 8 { 3.0 } else { 0.05 });
    let tokens = Vec::from_iter((0..COUNT).map(|n| submit(&doomed, &request(n))));
    eventually("work on both servers", || {
        cluster.count("SELECT count(*) FROM hideseek_queue WHERE lease > 0") > 4
    });
    doomed.running.signal(Signal::KILL);
    cluster.stop().exits(0);
    survivor.running.until("cannot use the database");
    survivor
        .post("/grade?wait=false", &doubling(0, 0.0))
        .is(503);
    cluster.start("");
    assert!(
        !survivor
            .running
            .until("the database is back")
            .contains("the-password")
    );

    for (token, n) in tokens.iter().zip(0..) {
        let result = result_of(&survivor, token);
        assert_eq!(
            (&result["id"], &result["verdict"]),
            (&json!(n), &json!(if n % 3 == 0 { "WA" } else { "AC" }))
        );
    }
    let counts = [
        "count(*) FROM endings",
        "count(DISTINCT token) FROM endings",
        "count(*) FROM hideseek_queue",
    ];
    assert_eq!(
        counts.map(|it| cluster.count(&format!("SELECT {it}"))),
        [COUNT.into(), COUNT.into(), 0]
    );
    survivor
        .post("/grade", &doubling(1, 0.0))
        .is(200)
        .says("\"AC\"");
}

#[test]
fn callbacks_lists_deletion_and_expiry_work_as_in_sqlite() {
    let Some(cluster) = can_serve().then(Cluster::new).flatten() else {
        return;
    };
    cluster.start("");
    let (desk, receiver) = (
        Desk::new(),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let hook = format!("http://{}/", receiver.local_addr().unwrap());
    let mut command = Served::command(
        &desk,
        &format!("--database {} --allow-callback {hook}", cluster.url()),
    );
    command.env("HIDESEEK_ADMIN_TOKEN", "admin");
    let served = Served::of(command);
    let request =
        json!({"language_id": 71, "source_code": "print(1)", "callback_url": hook + "a\0b"});
    let token = served
        .post("/submissions?wait=true", &request)
        .is(201)
        .json()["token"]
        .take();
    receiver
        .accept()
        .unwrap()
        .0
        .write_all(b"HTTP/1.1 204 No Content\r\n\r\n")
        .unwrap();
    served
        .get("/submissions?X-Auth-User=admin")
        .is(200)
        .says(r#""total_count":1"#);
    served.get("/workers").is(200).says(r#""size":0"#);
    let path = format!("/submissions/{}?X-Auth-User=admin", token.as_str().unwrap());
    served.send("DELETE", &path, &[], b"").is(200);
    served.get(&path).is(404);

    served.post("/grade", &doubling(1, 0.0)).is(200);
    cluster
        .client()
        .batch_execute("UPDATE hideseek_submissions SET expires = 1")
        .unwrap();
    let left = "SELECT (SELECT count(*) FROM hideseek_submissions) + (SELECT count(*) FROM hideseek_callbacks)";
    eventually("the expiry", || cluster.count(left) == 0);
}

#[test]
fn a_url_that_demands_tls_never_goes_without_it() {
    let Some(cluster) = (can_serve() && have(&["openssl"]))
        .then(Cluster::new)
        .flatten()
    else {
        return;
    };
    let desk = Desk::new();
    let serve =
        |query: &str| Served::command(&desk, &format!("--database '{}?{query}'", cluster.url()));
    cluster.start("");
    for mode in ["require", "verify-ca", "verify-full"] {
        Outcome::of(&mut serve(&format!("sslmode={mode}")))
            .exits(3)
            .says("TLS")
            .never_says("the-password");
    }
    Outcome::of(serve("").env("PGSSLMODE", "require"))
        .exits(3)
        .says("TLS");
    Outcome::of(&mut serve("sslmode=requier"))
        .exits(2)
        .says("sslmode");

    let key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    cluster
        .run(
            "openssl",
            &format!("{key} -subj /CN=authority -keyout root.key -out root.crt"),
        )
        .exits(0);
    let leaf = "-subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE";
    let files = "-CA root.crt -CAkey root.key -keyout data/server.key -out data/server.crt";
    cluster
        .run("openssl", &format!("{key} {leaf} {files}"))
        .exits(0);
    cluster.stop().exits(0);
    cluster.start("-c ssl=on");
    Outcome::of(&mut serve("sslmode=require"))
        .exits(3)
        .says("sslrootcert");
    let root = cluster.folder.path().join("root.crt");
    let served = Served::of(serve(&format!(
        "sslmode=verify-full&sslrootcert={}",
        root.display()
    )));
    served
        .post("/grade", &doubling(1, 0.0))
        .is(200)
        .says("\"AC\"");
    let connections = "SELECT count(*) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'hideseek'";
    assert!(cluster.count(connections) > 0);
    assert_eq!(cluster.count(&format!("{connections} AND NOT ssl")), 0);
}
