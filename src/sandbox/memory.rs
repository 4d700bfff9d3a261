//! Reads and writes the memory of a program that waits for the launcher.

use std::ffi::c_void;
use std::io;

use rustix::io::Errno;

use super::key::checked;

/// No page is smaller, so a read that stays within such a block is whole or fails.
const BLOCK: u64 = 4096;

fn vector(start: *const c_void, length: usize) -> libc::iovec {
    libc::iovec {
        iov_base: start.cast_mut(),
        iov_len: length,
    }
}

fn whole(copied: isize, length: usize) -> io::Result<()> {
    match checked(copied as i64)? == length {
        true => Ok(()),
        false => Err(Errno::FAULT.into()),
    }
}

pub fn read(thread: i32, address: u64, buffer: &mut [u8]) -> io::Result<()> {
    let here = vector(buffer.as_mut_ptr().cast(), buffer.len());
    let there = vector(address as _, buffer.len());
    // SAFETY: the kernel writes only to `buffer`, and checks the other address itself.
    let copied = unsafe { libc::process_vm_readv(thread, &here, 1, &there, 1, 0) };
    whole(copied, buffer.len())
}

pub fn write<T: ?Sized>(thread: i32, address: u64, value: &T) -> io::Result<()> {
    let length = size_of_val(value);
    let here = vector(std::ptr::from_ref(value).cast(), length);
    let there = vector(address as _, length);
    // SAFETY: the kernel only reads `value`, and checks the other address itself.
    let copied = unsafe { libc::process_vm_writev(thread, &here, 1, &there, 1, 0) };
    whole(copied, length)
}

/// The path at this address, without its NUL.
pub fn read_path(thread: i32, address: u64) -> io::Result<Vec<u8>> {
    let mut path = Vec::new();
    let mut chunk = [0; 256];
    while path.len() < libc::PATH_MAX as usize {
        let start = address.wrapping_add(path.len() as u64);
        let length = chunk.len().min((BLOCK - start % BLOCK) as usize);
        read(thread, start, &mut chunk[..length])?;
        let end = memchr::memchr(0, &chunk[..length]);
        path.extend_from_slice(&chunk[..end.unwrap_or(length)]);
        if end.is_some() {
            return Ok(path);
        }
    }
    Err(Errno::NAMETOOLONG.into())
}
