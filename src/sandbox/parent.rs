//! The launcher's second thread, which is the parent of every program.
//!
//! A seccomp filter belongs to a thread, and passes to its children. This thread bears it and does nothing
//! but `vfork`, so the filter is installed once and the thread that answers for it is never asked about itself.

use std::ffi::{c_int, c_void};
use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::key::{FilterKey, checked};

const THREAD_STACK: usize = 256 << 10;
/// The child's stack until `exec`, in units of 16 bytes.
const CHILD_STACK: usize = 16 << 10;

/// What a child runs. It shares the launcher's memory, so it must not allocate.
pub type Child<'a> = &'a mut (dyn FnMut() + Send);

pub struct Parent {
    /// The addresses of [`Child`]ren.
    orders: SyncSender<usize>,
    pids: Receiver<io::Result<i32>>,
}

impl Parent {
    /// Starts the thread, and returns what `confine` gave there.
    pub fn start<T: Send + 'static>(
        key: FilterKey,
        confine: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<(Self, T)> {
        let (orders, taken_orders) = sync_channel(1);
        let (started, pids) = sync_channel(1);
        let (is_confined, confinement) = sync_channel(1);
        let serve = move || {
            let mut stack = vec![0u128; CHILD_STACK];
            let _ = is_confined.send(confine());
            for child in taken_orders {
                let _ = started.send(vfork(key, &mut stack, child));
            }
        };
        std::thread::Builder::new()
            .stack_size(THREAD_STACK)
            .spawn(serve)?;
        let confinement = confinement.recv().map_err(io::Error::other)?;
        Ok((Self { orders, pids }, confinement))
    }

    /// Returns the child's id once it has called `exec`, or has returned and so exited.
    pub fn vfork(&self, mut child: Child) -> io::Result<i32> {
        let address = (&raw mut child).expose_provenance();
        self.orders.send(address).map_err(io::Error::other)?;
        self.pids.recv().map_err(io::Error::other)?
    }
}

fn vfork(key: FilterKey, stack: &mut [u128], child: usize) -> io::Result<i32> {
    extern "C" fn begin(child: *mut c_void) -> c_int {
        // SAFETY: this is the address of the `Child` in `Parent::vfork`, which waits for this process.
        unsafe { (*child.cast::<Child>())() };
        127
    }
    let top = stack.as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    let child = std::ptr::with_exposed_provenance_mut(child);
    // SAFETY: the launcher has no signal handler, and both of its threads wait until the child calls `exec`
    // or exits, so the child has its closure and the stack to itself. The flags make the kernel ignore the
    // last three arguments; the key goes in two of them, because the targets order them differently.
    let pid = unsafe { libc::clone(begin, top, flags, child, 0usize, key.0, key.0) };
    checked(pid).map(|_| pid)
}
