//! The list of commands in `--help`, by who needs them. Clap itself has only one heading for commands.

use std::fmt::Write;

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

pub fn grouped(cli: clap::Command) -> clap::Command {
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
