//! What a launcher sets up once and uses for all of its runs.

use std::os::fd::{BorrowedFd, OwnedFd};

use super::features::Features;
use super::key::FilterKey;
use super::listener::Listener;
use super::parent::Parent;
use super::scratch::Scratch;

pub struct LauncherState {
    pub key: FilterKey,
    pub features: Features,
    /// The grader's requests arrive here.
    pub socket: BorrowedFd<'static>,
    /// The seccomp filter's notifications arrive here.
    pub listener: Option<Listener>,
    pub parent: Parent,
    /// This descriptor is readable when a child has ended.
    pub children: OwnedFd,
    pub scratch: Scratch,
}
