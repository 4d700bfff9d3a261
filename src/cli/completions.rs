//! `hideseek completions` and `hideseek man`, both made from the argument definitions.

use clap_mangen::Man;

use super::output;
use crate::error::{Exit, Result};

pub fn script(shell: clap_complete::Shell, mut cli: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "hideseek", &mut script);
    output::to_stdout(|out| out.write_all(&script)).map(|()| Exit::Success)
}

/// One page, with a section for each command.
pub fn manual(cli: clap::Command) -> Result<Exit> {
    let cli = cli.disable_help_subcommand(true);
    output::to_stdout(|out| {
        let page = Man::new(cli.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        for command in cli.get_subcommands() {
            let name = format!("hideseek {}", command.get_name());
            let page = Man::new(command.clone().bin_name(&name));
            let mut body = Vec::new();
            page.render_synopsis_section(&mut body)?;
            page.render_options_section(&mut body)?;
            writeln!(
                out,
                ".SH \"{}\"\n{}",
                name.to_uppercase(),
                command.get_about().unwrap_or_default()
            )?;
            out.write_all(
                String::from_utf8_lossy(&body)
                    .replace(".SH ", ".SS ")
                    .as_bytes(),
            )?;
        }
        writeln!(
            out,
            ".SH \"EXIT STATUS\"\n{}",
            cli.get_after_help().unwrap_or_default()
        )
    })
    .map(|()| Exit::Success)
}
