//! The arguments of `grade`.

use std::path::{Path, PathBuf};

use crate::cli::class_reports::ClassReports;
use crate::cli::flags::Overrides;
use crate::cli::watch::Watched;
use crate::course::Assignment;
use crate::engine::Request;
use crate::error::Result;
use crate::judge::Shard;
use crate::name_filter::NameFilter;
use crate::problem::{is_archive, locate};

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
    /// Run only this test, or those that match a glob
    #[arg(
        long,
        value_name = "GLOB",
        conflicts_with = "since",
        help_heading = "Solving a problem"
    )]
    pub test: Option<NameFilter>,
    /// Run only this input; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "since"], help_heading = "Solving a problem")]
    pub input: Option<PathBuf>,
    /// The solution that answers --input, instead of the reference
    #[arg(
        long,
        value_name = "FILE",
        requires = "input",
        help_heading = "Solving a problem"
    )]
    pub against: Option<PathBuf>,
    /// Stop each submission at its first failing test
    #[arg(long, help_heading = "Solving a problem")]
    pub fail_fast: bool,
    /// Build with sanitizers and line numbers; time and memory are not judged
    #[arg(long, help_heading = "Solving a problem")]
    pub debug: bool,
    /// Take a folder or zip as one student's work, and not as a class
    #[arg(long, help_heading = "Teaching a class")]
    pub whole: bool,
    /// Do only part I of N, or with auto the part that Slurm, GitLab or Kubernetes names; see `merge`
    #[arg(long, value_name = "I/N", value_parser = crate::cli::shard::parse, conflicts_with = "since", help_heading = "Teaching a class")]
    pub shard: Option<Shard>,
    /// Run again on each save
    #[arg(long, help_heading = "Solving a problem")]
    pub watch: bool,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub reports: ClassReports,
}

impl Arguments {
    pub fn watched(&self, request: &Request) -> Result<Watched> {
        let assignment = Assignment::file_at(&self.problem);
        let mut drivers = self.overrides.building.drivers.clone();
        let problems = match &assignment {
            Some(file) => {
                let exercises = Assignment::load(request, file)?.exercises;
                drivers.extend(exercises.iter().flat_map(|it| it.settings.drivers.clone()));
                exercises.into_iter().map(|it| it.location).collect()
            }
            None => vec![locate(request, &self.problem)?],
        };
        Ok(Watched {
            problems,
            programs: [
                &self.submissions,
                assignment.as_slice(),
                &drivers,
                self.against.as_slice(),
                self.overrides.checker_file().as_slice(),
            ]
            .concat(),
            input: self.input.clone(),
            written: self.reports.paths(),
        })
    }

    /// Whether there is one student's work, and no class.
    pub fn is_single(&self) -> bool {
        let is_class = |path: &Path| path.is_dir() || is_archive(path);
        matches!(&self.submissions[..], [only] if self.whole || !is_class(only))
    }
}
