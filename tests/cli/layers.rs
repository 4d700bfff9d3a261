//! The modules of `src/` depend on each other in one direction. The architecture page gives it for the top folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Desk, REPOSITORY};
use crate::imports::{Uses, uses};

/// The groups of paths in which each one uses all the others, directly or not.
fn circles(uses: &Uses) -> BTreeSet<Vec<&PathBuf>> {
    let reached_from = |start: &PathBuf| {
        let (mut pending, mut reached) = (Vec::from_iter(&uses[start]), BTreeSet::new());
        while let Some(file) = pending.pop() {
            if reached.insert(file) {
                pending.extend(&uses[file]);
            }
        }
        reached
    };
    let circle_of = |file: &PathBuf| -> Vec<&PathBuf> {
        let reached = reached_from(file).into_iter();
        reached
            .filter(|other| reached_from(other).contains(file))
            .collect()
    };
    uses.keys()
        .map(circle_of)
        .filter(|circle| !circle.is_empty())
        .collect()
}

/// Which child of a folder uses which other, at every depth. A subfolder stands for all that is in it,
/// and extensions are dropped so that `a.rs` counts as part of `a/`.
fn between_siblings(uses: &Uses) -> Uses {
    let mut siblings = Uses::new();
    for (file, others) in uses {
        for other in others {
            let [file, other] = [file, other].map(|path| path.with_extension(""));
            let shared = file.iter().zip(&other).take_while(|(a, b)| a == b).count();
            let [user, used] = [file, other].map(|path| path.iter().take(shared + 1).collect());
            siblings.entry(PathBuf::clone(&used)).or_default();
            siblings.entry(user).or_default().insert(used);
        }
    }
    siblings
}

#[test]
fn a_circle_is_seen_through_groups_and_re_exports() {
    let desk = Desk::new();
    desk.write("lib.rs", "mod a; mod b;")
        .write("a/mod.rs", "mod x; mod y; pub use x::X; pub use y::Y;")
        .write("a/x.rs", "use crate::{a::{Y}, b}; pub struct X;")
        .write("a/y.rs", "pub struct Y(super::X);")
        .write(
            "b.rs",
            "fn f() {} #[cfg(test)] mod tests { use crate::a::X; }",
        );
    let uses = uses(&desk.path(""));
    assert!(uses[Path::new("a/x.rs")].contains(Path::new("b.rs")));
    assert_eq!(
        Vec::from_iter(circles(&uses)),
        [[Path::new("a/x.rs"), Path::new("a/y.rs")]]
    );
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let uses = uses(&Path::new(REPOSITORY).join("src"));
    let circles = circles(&uses);
    assert!(circles.is_empty(), "import circles: {circles:#?}");
}

#[test]
fn a_circle_of_siblings_is_seen_where_no_files_form_one() {
    let desk = Desk::new();
    desk.write("lib.rs", "mod top;")
        .write("top/mod.rs", "mod a; mod b; mod beside; mod user;")
        .write("top/a/mod.rs", "mod first; mod last; pub use last::Last;")
        .write(
            "top/a/first.rs",
            "struct First(crate::top::b::inner::Inner);",
        )
        .write("top/a/last.rs", "pub struct Last;")
        .write(
            "top/b.rs",
            "pub mod inner; struct B(super::beside::Beside);",
        )
        .write("top/b/inner.rs", "pub struct Inner;")
        .write("top/beside.rs", "pub struct Beside(super::a::Last);")
        .write("top/user.rs", "struct User(super::a::Last);");
    let uses = uses(&desk.path(""));
    assert!(circles(&uses).is_empty());
    assert_eq!(
        Vec::from_iter(circles(&between_siblings(&uses))),
        [["top/a", "top/b", "top/beside"].map(Path::new)]
    );
}

#[test]
fn no_children_of_a_folder_use_each_other_in_a_circle() {
    let siblings = between_siblings(&uses(&Path::new(REPOSITORY).join("src")));
    let circles = circles(&siblings);
    assert!(circles.is_empty(), "circles of siblings: {circles:#?}");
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
    let rank = |file: &Path| layers.iter().position(|layer| file.starts_with(layer));
    for (file, used) in uses(&root.join("src")) {
        for other in used {
            if let (Some(own), Some(others)) = (rank(&file), rank(&other)) {
                assert!(own <= others, "{file:?} uses {other:?}");
            }
        }
    }
}
