//! The entries of a download, and the students whose they are.

use std::path::PathBuf;

use super::item::Item;
use super::names::Label;

/// One entry of a download.
pub struct Upload {
    pub item: Item,
    /// What the reports call it.
    pub shown: PathBuf,
    /// The name that its student gave it. It is empty for a folder that stands for the student.
    pub original: String,
    pub label: Option<Label>,
    /// The user named it, and not a class that holds it.
    pub is_named: bool,
    /// The class's path as the user gave it, and then its own name.
    pub full_name: PathBuf,
}

/// Everything that one student handed in.
pub struct Handin {
    pub name: String,
    pub id: Option<String>,
    pub uploads: Vec<Upload>,
}

impl Upload {
    pub fn new(item: Item, shown: PathBuf) -> Self {
        Self {
            original: if item.is_folder {
                String::new()
            } else {
                item.name.clone()
            },
            item,
            full_name: shown.clone(),
            shown,
            label: None,
            is_named: false,
        }
    }
}
