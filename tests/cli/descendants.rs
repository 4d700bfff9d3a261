//! Finds the processes that a test has started, directly or not.

use std::fs;

use rustix::process::Pid;

/// Parents come before their children.
pub fn all(ancestor: u32) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{ancestor}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let mut found = Vec::new();
    for child in lists.collect::<String>().split_whitespace() {
        found.extend(Pid::from_raw(child.parse().unwrap()));
        found.extend(all(child.parse().unwrap()));
    }
    found
}

pub fn named(ancestor: u32, name: &str) -> Vec<Pid> {
    let has_name = |pid: &Pid| {
        fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|own| own.trim_end() == name)
    };
    all(ancestor).into_iter().filter(has_name).collect()
}

pub fn parent(pid: Pid) -> Pid {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let field = status.lines().find_map(|line| line.strip_prefix("PPid:"));
    Pid::from_raw(field.unwrap().trim().parse().unwrap()).unwrap()
}
