//! Shows the engine's events on standard error: warnings always, a progress bar only on a terminal.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::event::{Event, Events};

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn events() -> Events {
    let terminal = std::io::stderr().is_terminal();
    let warned = Mutex::new(HashSet::new());
    Events(Arc::new(move |event| match event {
        Event::Stage { title, total } if terminal => {
            clear();
            let template = if total == 0 {
                "{spinner} {msg} {elapsed}"
            } else {
                "{msg} {bar:30} {pos}/{len}"
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let new = ProgressBar::new(total)
                .with_style(style)
                .with_message(title);
            new.enable_steady_tick(Duration::from_millis(120));
            *bar() = Some(new);
        }
        Event::Step if terminal => bar().iter().for_each(|bar| bar.inc(1)),
        Event::Warning(message)
            if warned
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(message.clone()) =>
        {
            warn(&message);
        }
        _ => {}
    }))
}

pub fn retitle(title: impl FnOnce() -> String) {
    bar().as_ref().inspect(|bar| bar.set_message(title()));
}

/// Takes the bar down, before anything is printed to standard output.
pub fn clear() {
    bar().take().iter().for_each(ProgressBar::finish_and_clear);
}

pub fn warn(message: &str) {
    say("warning", AnsiColor::Yellow, message);
}

pub fn say(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    // File names and compilers' messages are contestant text, and this may be a CI log.
    let message =
        crate::report::defused(&crate::text::visible_lines(message.as_bytes(), 100, 1000));
    let write = || {
        drop(writeln!(
            anstream::stderr(),
            "{style}{label}:{style:#} {message}"
        ))
    };
    match &*bar() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
