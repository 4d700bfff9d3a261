//! Just enough of an assembler for seccomp filters.
//!
//! No crate is used for this. `seccompiler` lacks the user-notification action and gives one action to all
//! of a filter's rules, while this filter has several. `libseccomp` needs a C library on the user's machine.
//! The order of the checks matters too: the kernel caches an answer only if no argument was read for it.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

/// A piece of filter. Every path through it ends in a return.
pub type Code = Vec<sock_filter>;

/// A 32-bit word of `seccomp_data`, by offset.
#[derive(Clone, Copy)]
pub struct Word(u32);

pub const NUMBER: Word = Word(0);
pub const ARCHITECTURE: Word = Word(4);

/// The low half of an argument: all that the kernel reads of an `int`. Both targets are little-endian.
pub const fn low(argument: u32) -> Word {
    Word(16 + 8 * argument)
}

pub const fn high(argument: u32) -> Word {
    Word(20 + 8 * argument)
}

fn instruction(code: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    let near = |distance| u8::try_from(distance).expect("the filter's jumps are short");
    sock_filter {
        code: code as u16,
        jt: near(jt),
        jf: near(jf),
        k,
    }
}

fn load(word: Word) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, word.0, 0, 0)
}

pub fn finish(action: u32) -> Code {
    vec![instruction(BPF_RET | BPF_K, action, 0, 0)]
}

pub fn allow() -> Code {
    finish(libc::SECCOMP_RET_ALLOW)
}

/// Skips the call and returns this error, or success for 0.
pub fn fail(errno: i32) -> Code {
    finish(libc::SECCOMP_RET_ERRNO | errno as u32)
}

/// `then` if the masked word is one of `values`.
pub fn if_masked(word: Word, mask: u32, values: &[u32], then: Code, otherwise: Code) -> Code {
    let mut code = vec![load(word)];
    if mask != u32::MAX {
        code.push(instruction(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0));
    }
    for (index, &value) in values.iter().enumerate() {
        let left = values.len() - 1 - index;
        code.push(instruction(
            BPF_JMP | BPF_JEQ | BPF_K,
            value,
            left,
            if left == 0 { then.len() } else { 0 },
        ));
    }
    [code, then, otherwise].concat()
}

pub fn if_among(word: Word, values: &[u32], then: Code, otherwise: Code) -> Code {
    if_masked(word, u32::MAX, values, then, otherwise)
}

/// `then` if the word has any of these bits.
pub fn if_any_bit(word: Word, bits: u32, then: Code, otherwise: Code) -> Code {
    [
        vec![
            load(word),
            instruction(BPF_JMP | BPF_JSET | BPF_K, bits, 0, then.len()),
        ],
        then,
        otherwise,
    ]
    .concat()
}

/// `then` if the word has this value; `otherwise` is short.
pub fn require(word: Word, value: u32, otherwise: Code, then: Code) -> Code {
    [
        vec![
            load(word),
            instruction(BPF_JMP | BPF_JEQ | BPF_K, value, otherwise.len(), 0),
        ],
        otherwise,
        then,
    ]
    .concat()
}

/// Allows the call if a whole argument has this value, and otherwise goes on to `rest`.
pub fn allow_if_equal(argument: u32, value: u64, rest: Code) -> Code {
    let jump = |half: u64, skip| instruction(BPF_JMP | BPF_JEQ | BPF_K, half as u32, 0, skip);
    [
        vec![
            load(low(argument)),
            jump(value, 3),
            load(high(argument)),
            jump(value >> 32, 1),
        ],
        allow(),
        rest,
    ]
    .concat()
}
