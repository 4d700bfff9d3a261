//! Arbitrary bytes as a `problem.toml`: they may be refused, but must not panic or hang.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hideseek::fuzz_spec(data);
});
