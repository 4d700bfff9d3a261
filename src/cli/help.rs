//! Arranges the help: the commands by who needs them, and under `-h` only the flags that matter to a command.

use std::fmt::Write;

use clap::{Arg, Args, Command};

use super::flags::Overrides;

/// A command may serve more than one kind of user.
const AUDIENCES: [(&str, &[&str]); 5] = [
    (
        "Solving a problem",
        &["grade", "stress", "run", "infer", "listen", "show", "list"],
    ),
    (
        "Setting a problem",
        &[
            "new", "gen", "verify", "audit", "export", "validate", "solve",
        ],
    ),
    ("Teaching a class", &["grade", "merge"]),
    ("Judging for a site or a data set", &["serve", "bulk"]),
    ("Setting up", &["doctor", "completions", "man", "schema"]),
];

/// Those of the shared flags that each command's `-h` shows. `--help` shows all that it takes.
const SHARED_FLAGS: [(&str, &str); 10] = [
    (
        "grade",
        "time memory io checker score driver function jobs use",
    ),
    ("stress", "time memory checker jobs"),
    ("run", "time memory io use include"),
    ("serve", "jobs languages"),
    ("bulk", "jobs languages fresh"),
    ("gen", "jobs include fresh"),
    ("verify", "time jobs include fresh"),
    ("audit", "jobs"),
    ("export", "include"),
    ("doctor", "sandbox languages"),
];

pub fn arranged(cli: Command) -> Command {
    let global = Vec::from_iter(cli.get_arguments().filter(|it| it.is_global_set()).cloned());
    let overrides = Overrides::augment_args(Command::new(""));
    let is_shared = |name: &str| {
        (global.iter().chain(overrides.get_arguments())).any(|it| it.get_long() == Some(name))
    };
    let trimmed = |command: Command| {
        let row = SHARED_FLAGS
            .iter()
            .find(|(name, _)| *name == command.get_name());
        let shown = row.map_or("", |(_, flags)| flags);
        let trimmed = |flag: Arg| {
            let name = flag.get_long().unwrap_or_default();
            let is_hidden = is_shared(name) && !shown.split(' ').any(|it| it == name);
            flag.hide_short_help(is_hidden)
        };
        // A command's own copy of a global flag takes the place of the one that it would inherit.
        command.args(&global).mut_args(trimmed)
    };
    grouped(cli.mut_subcommands(trimmed))
}

/// Clap itself has only one heading for commands.
fn grouped(cli: Command) -> Command {
    let (header, literal) = (
        cli.get_styles().get_header(),
        cli.get_styles().get_literal(),
    );
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (audience, names) in AUDIENCES {
        let _ = writeln!(template, "\n{header}{audience}:{header:#}");
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    let _ = write!(
        template,
        "\n{header}Options for every command:{header:#}\n{{options}}{{after-help}}"
    );
    cli.help_template(template)
}
