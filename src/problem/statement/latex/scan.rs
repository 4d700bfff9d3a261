//! Takes the pieces of LaTeX off the front of a text.

pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn skip(&mut self, start: &str) -> bool {
        let after = self.rest.strip_prefix(start);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    pub fn character(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// What follows a backslash: letters, or else one character.
    pub fn command(&mut self) -> &'a str {
        let after = self
            .rest
            .trim_start_matches(|c: char| c.is_ascii_alphabetic());
        match self.rest.len() - after.len() {
            0 => self.take(self.rest.chars().next().map_or(0, char::len_utf8)),
            letters => self.take(letters),
        }
    }

    /// The text before `end`, which is taken too. Without one, it is all that is left.
    pub fn until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.rest.find(end).unwrap_or(self.rest.len()));
        self.skip(end);
        taken
    }

    /// Like [`until`](Self::until), but passes over braces, environments and escaped characters.
    pub fn until_outer(&mut self, end: &str) -> &'a str {
        let (start, mut depth) = (self.rest, 0_usize);
        // A command does not end where a longer one goes on, as `\item` in `\itemsep`.
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let is_end = |rest: &str| {
            (rest.strip_prefix(end))
                .is_some_and(|after| !(end.ends_with(is_letter) && after.starts_with(is_letter)))
        };
        while depth > 0 || !is_end(self.rest) {
            let piece = match self.character() {
                None => break,
                Some('\\') => self.command(),
                Some('{') => "begin",
                Some('}') => "end",
                Some(_) => "",
            };
            match piece {
                "begin" => depth += 1,
                "end" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        let taken = &start[..start.len() - self.rest.len()];
        self.skip(end);
        taken
    }

    /// What is between the next braces, or else the next command or character.
    pub fn argument(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        match self.character() {
            Some('{') => return self.until_outer("}"),
            Some('\\') => _ = self.command(),
            _ => {}
        }
        &start[..start.len() - self.rest.len()]
    }

    /// What is between square brackets, if they come next.
    pub fn option(&mut self) -> Option<&'a str> {
        self.skip("[").then(|| self.until_outer("]"))
    }
}

/// The parts of `text` between the separators that are in no braces and no environment.
pub fn split_outer<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut scanner = Scanner { rest: text };
    let mut parts = vec![scanner.until_outer(separator)];
    while !scanner.rest.is_empty() {
        parts.push(scanner.until_outer(separator));
    }
    parts
}
