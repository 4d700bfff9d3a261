//! Which of Judge0's languages this machine has. Each is looked for once, when it is first asked about.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::dialect::Dialect;
use crate::engine::Request;
use crate::error::{Result, own_result};

#[derive(Default)]
pub struct Installed(Mutex<HashMap<&'static str, bool>>);

impl Installed {
    fn answers(&self) -> MutexGuard<'_, HashMap<&'static str, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn known(&self, dialect: &Dialect) -> Option<bool> {
        self.answers().get(&*dialect.name).copied()
    }

    /// A toolchain that is slow to answer is an error, and is asked again the next time.
    pub fn has(&self, request: &Request, dialect: &'static Dialect) -> Result<bool> {
        if let Some(answer) = self.known(dialect) {
            return Ok(answer);
        }
        let answer = match request.locate(&dialect.language(&request.engine.languages)?) {
            Err(error) if error.lacks_toolchain() => false,
            located => located.map(|_| true)?,
        };
        self.answers().insert(&dialect.name, answer);
        Ok(answer)
    }

    /// Those that are not known yet are looked for all at once.
    pub fn all(&self, request: &Request) -> Result<Vec<&'static Dialect>> {
        std::thread::scope(|scope| {
            let unknown = Dialect::all().iter().filter(|it| self.known(it).is_none());
            let searches = Vec::from_iter(unknown.map(|it| scope.spawn(|| self.has(request, it))));
            let mut answers = searches.into_iter().filter_map(|search| search.join().ok());
            answers.try_for_each(|answer| own_result(answer).map(drop))
        })?;
        let found = Dialect::all()
            .iter()
            .filter(|it| self.known(it) == Some(true));
        Ok(found.collect())
    }
}
