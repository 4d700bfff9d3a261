//! Signals, shared memory and process pools in the sandbox.
