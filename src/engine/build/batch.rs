//! Runs many small inputs in one start of an interpreter, to screen them. No verdict may rest on it.
//!
//! A *driver* from `language/drivers/` starts in the program's place. It reads one line of numbers: the
//! milliseconds and the bytes of output that an input may take, and the size of each input. The inputs
//! follow. For each it writes a line with the exit code and the sizes of standard output and standard
//! error, and then those two. It stops at an input that takes too much, or that leaves a file behind.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;

use super::{Program, include};
use crate::blob::{Blob, NamedBlobs};
use crate::engine::job::Job;
use crate::engine::language::Source;
use crate::engine::language::names::Names;
use crate::engine::request::Request;
use crate::sandbox::{Limits, Stop};
use crate::units::ByteSize;

/// Beyond this size, starting the interpreter is not what takes the time.
const LARGEST_INPUT: u64 = 64 << 10;
const LARGEST_OUTPUT: u64 = 256 << 10;
const LONGEST_RUN: Duration = Duration::from_millis(500);
/// A batch is ended after this much CPU time, so that a search can keep to its own time.
const LONGEST_BATCH: Duration = Duration::from_secs(2);
/// Fewer inputs would not repay the start of a driver.
const FEWEST_INPUTS: usize = 8;
const MOST_INPUTS: usize = 128;
/// A busy machine can spoil a few rounds of batches. So many in a row mean that the program does not suit them.
const MOST_FRUITLESS_ROUNDS: u32 = 3;

pub struct Batcher<'a> {
    request: &'a Request,
    program: &'a Program,
    /// These are the limits of an ordinary run.
    limits: Limits,
    files: NamedBlobs,
    /// It is built when it is first needed.
    driver: OnceLock<Option<Program>>,
    was_compared: AtomicBool,
    fruitless_rounds: AtomicU32,
    is_given_up: AtomicBool,
}

impl<'a> Batcher<'a> {
    /// Returns `None` if the language has no driver. `files` are those of the working directory.
    pub fn new(
        request: &'a Request,
        program: &'a Program,
        limits: Limits,
        files: NamedBlobs,
    ) -> Option<Self> {
        program.language.batch.driver.source()?;
        Some(Self {
            request,
            program,
            limits,
            files,
            driver: OnceLock::new(),
            was_compared: AtomicBool::new(false),
            fruitless_rounds: AtomicU32::new(0),
            is_given_up: AtomicBool::new(false),
        })
    }

    /// Returns the output for each input on which the program ended well, far within its limits. The
    /// others are left to ordinary runs, which also report whatever kept a batch from working.
    pub fn outputs(&self, inputs: &[&Blob]) -> Vec<Option<Blob>> {
        self.try_outputs(inputs)
            .unwrap_or_else(|| vec![None; inputs.len()])
    }

    /// Ends the use of batches, for a program that has behaved differently in one.
    pub fn give_up(&self) {
        self.is_given_up.store(true, Relaxed);
    }

    fn try_outputs(&self, inputs: &[&Blob]) -> Option<Vec<Option<Blob>>> {
        let small: Vec<usize> = (0..inputs.len())
            .filter(|&index| inputs[index].size() <= LARGEST_INPUT)
            .collect();
        if self.is_given_up.load(Relaxed) || small.len() < FEWEST_INPUTS {
            return None;
        }
        let driver = self.driver.get_or_init(|| self.build_driver()).as_ref()?;
        let batches = small.len().div_ceil(MOST_INPUTS);
        let batches = batches.next_multiple_of(self.request.engine.workers);
        let size = small.len().div_ceil(batches).max(FEWEST_INPUTS);
        let run = |indices: &[usize]| {
            let batch: Vec<&Blob> = indices.iter().map(|&index| inputs[index]).collect();
            let outputs = self.run(driver, &batch).unwrap_or_default();
            let answered = indices.iter().zip(outputs);
            answered
                .filter_map(|(&index, output)| Some((index, output?)))
                .collect::<Vec<_>>()
        };
        let answered: Vec<(usize, Blob)> = small.par_chunks(size).flat_map_iter(run).collect();
        if answered.is_empty() {
            if self.fruitless_rounds.fetch_add(1, Relaxed) + 1 >= MOST_FRUITLESS_ROUNDS {
                self.give_up();
            }
            return None;
        }
        self.fruitless_rounds.store(0, Relaxed);
        let is_first = !self.was_compared.swap(true, Relaxed);
        if is_first && !self.ordinary_runs_agree(inputs, &answered) {
            self.give_up();
            return None;
        }
        let mut outputs = vec![None; inputs.len()];
        for (index, output) in answered {
            outputs[index] = Some(output);
        }
        Some(outputs)
    }

    /// The later inputs show whether anything is carried over from the earlier ones.
    fn ordinary_runs_agree(&self, inputs: &[&Blob], answered: &[(usize, Blob)]) -> bool {
        let agrees = |position: usize| {
            let (index, output) = &answered[position];
            let job = Job {
                stdin: inputs[*index].clone(),
                ..self.job()
            };
            self.request.run(&job).is_ok_and(|outcome| {
                outcome.run.exit_code(&self.limits) == Ok(0)
                    && outcome.run.stdout.hash().ok() == output.hash().ok()
            })
        };
        [0, answered.len() / 2, answered.len() - 1]
            .into_par_iter()
            .all(agrees)
    }

    fn build_driver(&self) -> Option<Program> {
        let language = &self.program.language;
        let source = Source::from_text(language, "driver", language.batch.driver.source()?);
        self.request.build(&source).ok()?.ok()
    }

    /// An ordinary run, with no input yet.
    fn job(&self) -> Job {
        Job {
            files_in: self.files.clone(),
            ..self.program.job(self.limits, None::<&str>)
        }
    }

    fn driver_job(&self, driver: &Program) -> Job {
        let program = self.program;
        let mut names = Names::default();
        names
            .set("driver_dir", &driver.build.path)
            .set("driver_main", &driver.main)
            .set("driver_entry", &driver.entry)
            .set(
                "class_path",
                include::class_path(&program.build.path, &program.includes.folders),
            );
        let mut job = self.job();
        let last = job.command.argv.len() - 1;
        let arguments = names.expand(&program.language.batch.arguments);
        job.command.argv.splice(last..last, arguments);
        job.command.grants.push(driver.build.path.clone());
        job.limits = Limits::new(
            LONGEST_BATCH,
            self.limits.memory,
            ByteSize(MOST_INPUTS as u64 * LARGEST_OUTPUT),
            self.limits.processes.saturating_add(1),
        );
        job
    }

    /// Returns an entry for each input that the driver got through.
    fn run(&self, driver: &Program, inputs: &[&Blob]) -> Option<Vec<Option<Blob>>> {
        // An ordinary run also has to start, and has a colder runtime, so most of its time is held back.
        let time = (self.limits.time / 4).clamp(Duration::from_millis(1), LONGEST_RUN);
        let output = self.limits.output.0.min(LARGEST_OUTPUT);
        let sizes: Vec<String> = inputs.iter().map(|it| it.size().to_string()).collect();
        let mut request =
            format!("{} {output} {}\n", time.as_millis(), sizes.join(" ")).into_bytes();
        for input in inputs {
            input.write_to(&mut request).ok()?;
        }
        let job = Job {
            stdin: request.into(),
            ..self.driver_job(driver)
        };
        let run = self.request.run(&job).ok()?.run;
        // Memory is measured for the whole batch, so any of its inputs may be the one that took too much.
        if run.stop == Some(Stop::Memory) || run.memory > self.limits.memory {
            return None;
        }
        let printed = run.stdout.bytes().ok()?;
        let mut rest = &printed[..];
        let outputs = std::iter::from_fn(|| Reply::take(&mut rest)).map(|reply| {
            let ended_well = reply.code == 0 && !self.program.crashed(reply.stderr);
            ended_well.then(|| reply.stdout.into())
        });
        Some(outputs.collect())
    }
}

/// What a driver says about one input.
#[derive(Debug, PartialEq)]
struct Reply<'a> {
    code: usize,
    stdout: &'a [u8],
    stderr: &'a [u8],
}

impl<'a> Reply<'a> {
    /// Takes the first reply off `printed`, unless it is cut short or is no reply.
    fn take(printed: &mut &'a [u8]) -> Option<Self> {
        let (header, rest) = printed.split_at(memchr::memchr(b'\n', printed)? + 1);
        let mut numbers = str::from_utf8(header).ok()?.split_whitespace();
        let mut number = || numbers.next()?.parse::<usize>().ok();
        let code = number()?;
        let (stdout, rest) = rest.split_at_checked(number()?)?;
        let (stderr, rest) = rest.split_at_checked(number()?)?;
        *printed = rest;
        Some(Self {
            code,
            stdout,
            stderr,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_that_is_cut_short_is_none() {
        let whole = b"3 2 1\n7\nx";
        let reply = Reply::take(&mut &whole[..]).unwrap();
        assert_eq!(
            (reply.code, reply.stdout, reply.stderr),
            (3, &b"7\n"[..], &b"x"[..])
        );
        for length in 0..whole.len() {
            assert_eq!(Reply::take(&mut &whole[..length]), None);
        }
    }
}
