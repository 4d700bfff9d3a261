//! The arguments of `grade`.

use std::path::{Path, PathBuf};

use crate::cli::feedback::Feedback;
use crate::cli::flags::Overrides;
use crate::cli::output::Reports;
use crate::cli::roster::RosterFile;
use crate::cli::since::Since;
use crate::cli::watch::Watched;
use crate::course::Assignment;
use crate::error::Result;
use crate::judge::Shard;
use crate::name_filter::NameFilter;
use crate::problem::{is_archive, locate};
use crate::program::Host;
use crate::report::Format;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder, another judge's package, a folder or zip of tests, or an assignment's folder
    pub problem: PathBuf,
    /// Source files or executables; or a class, as a folder or zip with an entry for each student
    #[arg(required = true, value_name = "SUBMISSION")]
    pub submissions: Vec<PathBuf>,
    /// The language, where the extension does not tell
    #[arg(long)]
    pub lang: Option<String>,
    /// Take a folder or zip as one student's work, and not as a class
    #[arg(long)]
    pub whole: bool,
    /// Run only this test, or those that match a glob
    #[arg(long, value_name = "GLOB", conflicts_with = "since")]
    pub test: Option<NameFilter>,
    /// Run only this input; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "since"])]
    pub input: Option<PathBuf>,
    /// The solution that answers --input, instead of the reference
    #[arg(long, value_name = "FILE", requires = "input")]
    pub against: Option<PathBuf>,
    /// Stop each submission at its first failing test
    #[arg(long)]
    pub fail_fast: bool,
    /// Build with sanitizers and line numbers; time and memory are not judged
    #[arg(long)]
    pub debug: bool,
    /// Do only part I of N, or with auto the part that Slurm, GitLab or Kubernetes names; see `merge`
    #[arg(long, value_name = "I/N", value_parser = crate::cli::shard::parse, conflicts_with = "since")]
    pub shard: Option<Shard>,
    /// Run again on each save
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub roster: RosterFile,
    #[command(flatten)]
    pub since: Since,
    #[command(flatten)]
    pub feedback: Feedback,
}

impl Arguments {
    pub fn watched(&self, host: &Host) -> Result<Watched> {
        let assignment = Assignment::file_at(&self.problem);
        let problems = match &assignment {
            Some(file) => {
                let exercises = Assignment::load(host, file)?.exercises;
                exercises.into_iter().map(|it| it.location).collect()
            }
            None => vec![locate(host, &self.problem)?],
        };
        Ok(Watched {
            problems,
            programs: [
                &self.submissions,
                assignment.as_slice(),
                self.against.as_slice(),
                self.overrides.checker_file().as_slice(),
            ]
            .concat(),
            input: self.input.clone(),
            written: [&self.reports.files(), self.feedback.folder.as_slice()].concat(),
        })
    }

    /// Whether there is one student's work, and no class.
    pub fn is_single(&self) -> bool {
        let is_class = |path: &Path| path.is_dir() || is_archive(path);
        matches!(&self.submissions[..], [only] if self.whole || !is_class(only))
    }

    /// Whether a program, and not only a person, is going to read the results.
    pub fn wants_report(&self) -> bool {
        self.reports.format != Format::Human
            || self.reports.has_files()
            || self.feedback.folder.is_some()
    }
}
