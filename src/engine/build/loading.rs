//! Makes sure that a program which came ready to run can be loaded here. One that cannot would fail every
//! test, which is not its verdict.

use super::Program;
use crate::engine::language::{EXECUTABLE, Source, executable};
use crate::engine::request::Request;
use crate::error::{Context, Error, Result};
use crate::text;

impl Request {
    pub(super) fn check_loading(&self, source: &Source, program: &Program) -> Result<()> {
        if source.language.is_packed && source.language.family() == "java" {
            return self.check_class_version(source, program);
        }
        self.check_libraries(source, program)
    }

    fn check_class_version(&self, source: &Source, program: &Program) -> Result<()> {
        let (run, _) =
            self.run_briefly(program, |it| it.command.argv.insert(1, "--dry-run".into()))?;
        if String::from_utf8_lossy(&run.stderr).contains("UnsupportedClassVersionError") {
            return Err(Error::missing_toolchain(format!(
                "{} was compiled for a newer Java than is installed; install that, or hand in its sources",
                source.shown_name
            )));
        }
        Ok(())
    }

    fn check_libraries(&self, source: &Source, program: &Program) -> Result<()> {
        let interpreter = program.surroundings.interpreter_file.as_ref();
        let interpreter = interpreter.and_then(|it| std::fs::read(it).ok());
        let own = source
            .files
            .get(&source.main)
            .filter(|_| source.language.id == EXECUTABLE);
        let loader = own
            .or(interpreter.as_ref())
            .and_then(|bytes| executable::loader(bytes).ok()?);
        if !loader.is_some_and(|loader| loader.to_string_lossy().contains("ld-linux")) {
            return Ok(());
        }
        let (run, _) = self.run_briefly(program, |it| {
            it.command.env.push("LD_TRACE_LOADED_OBJECTS=1".into())
        })?;
        let listing = [
            run.stderr,
            run.stdout.slice(0, 1 << 16).doing("list the libraries")?,
        ]
        .concat();
        let lacking =
            |line: &&str| line.contains("not found") || line.contains("cannot open shared");
        match String::from_utf8_lossy(&listing).lines().find(lacking) {
            None => Ok(()),
            Some(line) => Err(Error::usage(format!(
                "{} needs a shared library that is neither beside it nor in the system's folders ({}); name its folder with --include DIR, or link it with -static",
                source.shown_name,
                text::visible(
                    line.trim()
                        .rsplit("files/")
                        .next()
                        .unwrap_or(line)
                        .as_bytes(),
                    200
                )
            ))),
        }
    }
}
