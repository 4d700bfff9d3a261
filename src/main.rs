//! The `hideseek` command.

fn main() -> std::process::ExitCode {
    hideseek::cli::main()
}
