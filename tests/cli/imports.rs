//! Reads from the sources which file of `src/` uses which, test modules aside.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// The segments of a path, such as `["judge", "record"]`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The path behind each name that a `use` at the top of the file brings in.
    imports: BTreeMap<String, Segments>,
    /// Every path that the file mentions, as written.
    mentions: Vec<Segments>,
    /// Whether the file does more than declare modules and re-export their items.
    has_code: bool,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let condition = attribute.parse_args::<syn::Ident>();
        attribute.path().is_ident("cfg") && condition.is_ok_and(|name| name == "test")
    })
}

impl Module {
    fn add_use(&mut self, mut path: Segments, tree: &UseTree) {
        let (item, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            UseTree::Group(group) => {
                let branches = group.items.iter();
                return branches.for_each(|branch| self.add_use(path.clone(), branch));
            }
            UseTree::Glob(_) => return self.mentions.push(path),
            UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
        };
        if item != "self" {
            path.push(item.to_string());
        }
        let name = if name == "self" {
            path[path.len() - 1].clone()
        } else {
            name.to_string()
        };
        self.imports.insert(name, path.clone());
        self.mentions.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.add_use(Vec::new(), &item.tree);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if !is_for_tests(&item.attrs) {
            visit::visit_item_mod(self, item);
        }
    }

    /// `pub(super)` names a module without using it.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            let names = path.segments.iter().map(|it| it.ident.to_string());
            self.mentions.push(names.collect());
        }
        visit::visit_path(self, path);
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(&mut self, source: &Path, name: Segments, file: PathBuf) {
        let text = std::fs::read_to_string(source.join(&file)).unwrap();
        let syntax = syn::parse_file(&text).unwrap();
        let mut module = Module {
            file,
            ..Module::default()
        };
        module.visit_file(&syntax);
        for item in &syntax.items {
            match item {
                Item::Mod(child) if !is_for_tests(&child.attrs) => {
                    let child = [&name[..], &[child.ident.to_string()]].concat();
                    let stem = child.join("/");
                    let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
                    if let Some(file) = files.iter().find(|file| source.join(file).is_file()) {
                        self.read(source, child, file.into());
                    }
                }
                Item::Mod(_) | Item::Use(_) => {}
                _ => module.has_code = true,
            }
        }
        self.0.insert(name, module);
    }

    /// The module that defines what `path` names in the module `from`.
    fn resolve(&self, from: &[String], path: &[String]) -> Segments {
        let mut here = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [&here[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => here.clear(),
                "super" => drop(here.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => here = child,
                _ => {
                    return match self.0[&here].imports.get(segment) {
                        Some(target) if target[0] != *segment => {
                            self.resolve(&here, &[target, &path[index + 1..]].concat())
                        }
                        _ => here,
                    };
                }
            }
        }
        here
    }
}

/// For each file, the other files whose items it uses. Paths are relative to `source`.
pub type Uses = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

/// Re-exports are followed, so a file that only declares and re-exports is never used.
pub fn uses(source: &Path) -> Uses {
    let mut modules = Crate::default();
    modules.read(source, Vec::new(), "lib.rs".into());
    let mut uses = Uses::new();
    for (name, module) in &modules.0 {
        let used = uses.entry(module.file.clone()).or_default();
        for path in &module.mentions {
            let target = &modules.0[&modules.resolve(name, path)];
            if target.has_code && target.file != module.file {
                used.insert(target.file.clone());
            }
        }
    }
    uses
}
