//! Tests of the input language, through `Format`.
