//! What an interactor and a submission said, kept short enough to show.

use std::collections::VecDeque;

use crate::text::{count, visible};

const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 20;
const WIDTH: usize = 100;
/// One character more than is shown, so that a longer line is marked as cut.
const LINE_BYTES: usize = 4 * (WIDTH + 1);

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Interactor,
    Submission,
}

struct Line {
    speaker: Speaker,
    start: Vec<u8>,
    is_ended: bool,
    /// How many lines are left out before it.
    gap: usize,
}

/// The first and the last lines. Each speaker's last one stays, however much the other says after it.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
}

impl Transcript {
    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let goes_on = |line: &Line| line.speaker == speaker && !line.is_ended;
            if !self.lines.back().is_some_and(goes_on) {
                self.begin_line(speaker);
            }
            let line = self.lines.back_mut().expect("a line was begun");
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            line.is_ended = text.len() < piece.len();
            let room = LINE_BYTES - line.start.len();
            line.start.extend(text.iter().take(room));
        }
    }

    fn begin_line(&mut self, speaker: Speaker) {
        self.lines.push_back(Line {
            speaker,
            start: Vec::new(),
            is_ended: false,
            gap: 0,
        });
        if self.lines.len() > FIRST_LINES + LAST_LINES {
            let oldest = self.lines[FIRST_LINES].speaker;
            let speaks_again = (self.lines.range(FIRST_LINES + 1..)).any(|it| it.speaker == oldest);
            let dropped = FIRST_LINES + usize::from(!speaks_again);
            self.lines[dropped + 1].gap += self.lines[dropped].gap + 1;
            self.lines.remove(dropped);
        }
    }

    /// As in the ICPC format, the submission reads the lines with `<` and writes those with `>`.
    pub fn shown(&self) -> String {
        let shown = |line: &Line| {
            let mark = match line.speaker {
                Speaker::Interactor => '<',
                Speaker::Submission => '>',
            };
            let end = if line.is_ended { "" } else { " (no line end)" };
            let gap = match line.gap {
                0 => String::new(),
                lines => format!("… {}\n", count(lines, "more line")),
            };
            format!("{gap}{mark} {}{end}", visible(&line.start, WIDTH))
        };
        Vec::from_iter(self.lines.iter().map(shown)).join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::Speaker::{Interactor, Submission};
    use super::*;

    #[test]
    fn pieces_make_lines_and_a_missing_line_end_shows() {
        let mut transcript = Transcript::default();
        for (speaker, piece) in [
            (Interactor, "1"),
            (Interactor, "0\n\x1b\n"),
            (Submission, "? 5"),
        ] {
            transcript.add(speaker, piece.as_bytes());
        }
        assert_eq!(transcript.shown(), "< 10\n< \\x1b\n> ? 5 (no line end)");
    }

    #[test]
    fn a_long_dialogue_keeps_both_of_its_ends() {
        let mut transcript = Transcript::default();
        for number in 1..=1000 {
            transcript.add(Submission, format!("{number}\n").as_bytes());
        }
        transcript.add(Interactor, &[b'x'; 9000]);
        let shown = transcript.shown();
        assert!(shown.starts_with("> 1\n") && shown.len() < 400, "{shown}");
        assert!(shown.contains("> 10\n… 971 more lines\n> 982\n"), "{shown}");
    }

    #[test]
    fn a_flood_leaves_the_last_line_of_the_other_speaker() {
        let mut transcript = Transcript::default();
        for line in ["first\n", "last\n"] {
            transcript.add(Submission, &b"? 1\n".repeat(100));
            transcript.add(Interactor, line.as_bytes());
        }
        transcript.add(Submission, &b"? 2\n".repeat(100));
        let shown = transcript.shown();
        let middle = "> ? 1\n… 191 more lines\n< last\n… 81 more lines\n> ? 2\n";
        assert!(shown.contains(middle), "{shown}");
    }
}
