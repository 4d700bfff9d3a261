//! Language standards, `--use` and `--include`.
