//! Headless Chromium, driven as a person would through ChromeDriver.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::harness::{Desk, Running, have};

const FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
];

/// What Chromium is started with, so that it keeps to this desk and calls nobody.
pub fn flags(desk: &Desk) -> Vec<String> {
    let mut flags = Vec::from(FLAGS.map(String::from));
    flags.push(format!(
        "--user-data-dir={}",
        desk.path("profile").display()
    ));
    // Chromium refuses to start as root with its sandbox on.
    if desk.root().metadata().unwrap().uid() == 0 {
        flags.push("--no-sandbox".into());
    }
    flags
}

pub struct Browser {
    agent: ureq::Agent,
    /// The address under which the driver takes commands.
    session: String,
    _driver: Running,
}

impl Browser {
    /// It has a phone's screen. Without the programs, the test is skipped.
    pub fn phone(desk: &Desk) -> Option<Self> {
        if !have(&["chromium", "chromedriver"]) {
            return None;
        }
        let mut command = desk.program("chromedriver");
        command.arg("--port=0");
        let driver = Running::start(command);
        let said = driver.until("started successfully");
        let port = said
            .trim_end_matches(['.', '\n'])
            .rsplit(' ')
            .next()
            .unwrap();
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None);
        let mut browser = Self {
            agent: config.build().into(),
            session: format!("http://127.0.0.1:{port}/session"),
            _driver: driver,
        };
        let screen = json!({"deviceMetrics": {"width": 375, "height": 700, "touch": false}});
        let wanted = json!({
            "goog:chromeOptions": {"args": flags(desk), "mobileEmulation": screen},
            // This is how long an element is waited for.
            "timeouts": {"implicit": 240_000},
        });
        let started = browser.command("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        Some(browser)
    }

    fn try_command(&self, path: &str, body: &Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.session));
        let mut response = request.send(body.to_string()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }

    #[track_caller]
    fn command(&self, path: &str, body: Value) -> Value {
        let value = self.try_command(path, &body);
        assert!(value.get("error").is_none(), "{path} {body}: {value}");
        value
    }

    pub fn open(&self, address: &str) {
        self.command("/url", json!({"url": address}));
    }

    /// Returns the element's path for further commands.
    #[track_caller]
    pub fn wait_for(&self, selector: &str) -> String {
        let wanted = json!({"using": "css selector", "value": selector});
        loop {
            let found = self.try_command("/element", &wanted);
            // A page that reloads itself can go away during the search.
            if found["error"] != "aborted by navigation" {
                assert!(found.get("error").is_none(), "{selector}: {found}");
                let id = found.as_object().unwrap().values().next().unwrap();
                return format!("/element/{}", id.as_str().unwrap());
            }
        }
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.command(&(self.wait_for(selector) + "/click"), json!({}));
    }

    /// Into a field for a file, type its path.
    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.command(&(self.wait_for(selector) + "/value"), json!({"text": text}));
    }

    /// The value of an expression in JavaScript, which the driver may run where the page may not.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.command("/execute/sync", json!({"script": script, "args": []}))
    }
}

impl Drop for Browser {
    /// Chromium would outlive its driver.
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
    }
}
