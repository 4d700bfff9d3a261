//! Each client's share of the queue, and the order of its tasks.
//!
//! Clients take turns. But a whole site's users may be one client, so within a client a task is put behind
//! the waiting ones of its own connection and its own program, and ahead of most of a flood of others.

use std::collections::HashMap;
use std::time::SystemTime;

use crate::hash::Hash;
use crate::serve::database::Task;
use crate::serve::database::submissions::{OVERHEAD, Usage};
use crate::serve::refusal::Refusal;
use crate::units::ByteSize;

/// A client may fill half of what the others leave of these two.
pub const MOST_UNFINISHED: u64 = 200_000;
const MOST_STORED: ByteSize = ByteSize::mib(32 << 10);
/// How far, in microseconds, a task puts off the next one of its line: about as long as a slow one takes.
const STEP: i64 = 10_000_000;
const MOST_LINES: usize = 10_000;

#[derive(Clone)]
pub struct Client {
    /// Stands for its address and its token.
    pub name: String,
    pub connection: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    Connection(u64),
    Program(Hash),
}

#[derive(Default)]
pub struct Shares {
    /// As last counted in the database, with what this server has done since.
    usage: HashMap<String, Usage>,
    total: Usage,
    last_turns: HashMap<Line, i64>,
}

/// The turn of a task that is behind no other.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros() as i64
}

impl Shares {
    pub fn recount(&mut self, counted: Vec<(String, Usage)>) {
        self.total = Usage {
            unfinished: counted.iter().map(|(_, it)| it.unfinished).sum(),
            bytes: counted.iter().map(|(_, it)| it.bytes).sum(),
        };
        self.usage = counted.into_iter().collect();
    }

    pub fn admit<'a>(
        &mut self,
        client: &Client,
        tasks: impl Iterator<Item = &'a Task>,
    ) -> Result<(), Refusal> {
        let sizes = tasks.map(|task| task.body.len() as u64 + OVERHEAD);
        let (count, bytes) = sizes.fold((0, 0), |(count, bytes), size| (count + 1, bytes + size));
        let own = self.usage.entry(client.name.clone()).or_default();
        if self.total.unfinished + own.unfinished + 2 * count > MOST_UNFINISHED {
            return Err(Refusal::busy("the queue is full; try again later"));
        }
        if self.total.bytes + own.bytes + 2 * bytes > MOST_STORED.0 {
            return Err(Refusal::busy(
                "the store of results is full until some expire; a shorter --keep makes room",
            ));
        }
        for usage in [own, &mut self.total] {
            usage.unfinished += count;
            usage.bytes += bytes;
        }
        Ok(())
    }

    pub fn finished(&mut self, client: &str) {
        for usage in self
            .usage
            .get_mut(client)
            .into_iter()
            .chain([&mut self.total])
        {
            usage.unfinished = usage.unfinished.saturating_sub(1);
        }
    }

    pub fn next_turn(&mut self, client: &Client, task: &Task) -> i64 {
        let now = now();
        if self.last_turns.len() > MOST_LINES {
            // The lines that reach furthest are those of a flood.
            let mut turns = Vec::from_iter(self.last_turns.values().copied());
            let (_, &mut middle, _) = turns.select_nth_unstable(MOST_LINES / 2);
            self.last_turns.retain(|_, turn| *turn > middle);
        }
        let lines = [
            Line::Connection(client.connection),
            Line::Program(task.program),
        ];
        let last = lines
            .iter()
            .filter_map(|line| self.last_turns.get(line))
            .max();
        let turn = last.map_or(now, |last| now.max(last + STEP));
        self.last_turns.extend(lines.map(|line| (line, turn)));
        turn
    }

    /// With nothing waiting, nobody is behind.
    pub fn forget_turns(&mut self) {
        self.last_turns.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serve::database::Kind;

    fn task(program: &str) -> Task {
        Task {
            kind: Kind::Grade,
            body: Vec::new(),
            program: blake3::hash(program.as_bytes()),
            needs: String::new(),
            callback: None,
        }
    }

    fn client(name: &str, connection: u64) -> Client {
        Client {
            name: name.into(),
            connection,
        }
    }

    #[test]
    fn a_client_that_has_filled_its_share_leaves_room_for_others() {
        let (mut shares, task) = (Shares::default(), task(""));
        let mut fill = |name| {
            (0..MOST_UNFINISHED)
                .take_while(|_| shares.admit(&client(name, 0), [&task].into_iter()).is_ok())
                .count()
        };
        assert_eq!([fill("a"), fill("b")], [100_000, 50_000]);
        let stored = Usage {
            unfinished: 0,
            bytes: MOST_STORED.0 / 2,
        };
        shares.recount(vec![("a".into(), stored)]);
        let admitted =
            ["a", "b"].map(|name| shares.admit(&client(name, 0), [&task].into_iter()).is_ok());
        assert_eq!(admitted, [false, true]);
    }

    #[test]
    fn a_single_task_overtakes_a_flood_of_one_connection_or_one_program() {
        for (connections, programs) in [(1, 1000), (1000, 1)] {
            let mut shares = Shares::default();
            let turn = |n: u64| {
                shares.next_turn(
                    &client("a", n % connections),
                    &task(&(n % programs).to_string()),
                )
            };
            let flood = Vec::from_iter((0..1000).map(turn));
            let single = shares.next_turn(&client("a", 1000), &task("other"));
            assert!(flood.is_sorted() && single < flood[100]);
        }
    }
}
