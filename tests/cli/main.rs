//! Tests of the `hideseek` binary, as a user runs it.

mod harness;
