//! The folders of `src/` depend on each other in one direction, the one that the architecture page gives.

use std::fs;
use std::path::Path;

use crate::harness::REPOSITORY;

fn source(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries
            .map(|entry| source(&entry.unwrap().path()))
            .collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            fs::read_to_string(path).unwrap()
        }
        Err(_) => String::new(),
    }
}

#[test]
fn a_folder_uses_only_those_below_it() {
    let root = Path::new(REPOSITORY);
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers: Vec<&str> = page
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0))
        .collect();
    assert_eq!(
        layers.len(),
        root.join("src")
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_dir())
            .count()
    );
    for (index, layer) in layers.iter().enumerate() {
        let source = source(&root.join("src").join(layer));
        for above in &layers[..index] {
            assert!(
                !source.contains(&format!("crate::{above}")),
                "{layer} uses {above}"
            );
        }
    }
}
