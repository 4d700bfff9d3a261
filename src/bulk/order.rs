//! Puts results back in the order of their lines, and counts them.

use std::collections::BTreeMap;
use std::fmt;

use super::grader::Graded;
use crate::error::Exit;
use crate::text::count;

/// No line is begun while this many bytes of results wait for an earlier one.
const MOST_WAITING: usize = 32 << 20;

#[derive(Clone, Copy)]
pub struct Tally {
    lines: usize,
    accepted: usize,
    /// Those that could not be read, or on which the judge failed.
    unjudged: usize,
    pub reused: usize,
    pub exit: Exit,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {} accepted",
            count(self.lines, "request"),
            self.accepted
        )?;
        match self.unjudged {
            0 => Ok(()),
            unjudged => write!(f, ", {unjudged} with an error or JE"),
        }
    }
}

pub struct InOrder<Print> {
    print: Print,
    waiting: BTreeMap<usize, Graded>,
    waiting_bytes: usize,
    /// Of those that are printed.
    pub tally: Tally,
}

impl<Print: FnMut(&str, &Tally)> InOrder<Print> {
    pub fn new(print: Print) -> Self {
        let tally = Tally {
            lines: 0,
            accepted: 0,
            unjudged: 0,
            reused: 0,
            exit: Exit::Success,
        };
        Self {
            print,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            tally,
        }
    }

    pub fn has_room(&self) -> bool {
        self.waiting_bytes < MOST_WAITING
    }

    pub fn put(&mut self, place: usize, graded: Graded) {
        self.waiting_bytes += graded.json.len();
        self.waiting.insert(place, graded);
        while let Some(Graded {
            json,
            exit,
            is_reused,
        }) = self.waiting.remove(&self.tally.lines)
        {
            self.waiting_bytes -= json.len();
            let tally = &mut self.tally;
            tally.lines += 1;
            tally.accepted += usize::from(exit == Exit::Success);
            tally.unjudged += usize::from(exit > Exit::Rejected);
            tally.reused += usize::from(is_reused);
            tally.exit = tally.exit.max(exit);
            (self.print)(&json, tally);
        }
    }
}
