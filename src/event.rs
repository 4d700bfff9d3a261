//! What the engine tells the front end while it works.

use std::sync::Arc;

#[derive(Debug)]
pub enum Event {
    /// A stage of `total` steps begins.
    Stage {
        title: String,
        total: u64,
    },
    Step,
    /// Shown once, however often it is sent.
    Warning(String),
}

#[derive(Clone)]
pub struct Events(pub Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub fn ignored() -> Self {
        Self(Arc::new(drop))
    }

    pub fn stage(&self, title: impl Into<String>, total: usize) {
        self.0(Event::Stage {
            title: title.into(),
            total: total as u64,
        });
    }

    pub fn step(&self) {
        self.0(Event::Step);
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.0(Event::Warning(message.into()));
    }
}
