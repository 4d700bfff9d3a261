//! Resolves the names of groups, and refuses groups that depend on each other.

use super::loader::Loader;
use crate::error::Result;
use crate::problem::spec::{Spec, Text};
use crate::text;

impl Loader<'_> {
    pub fn group_index(&self, spec: &Spec, name: &Text) -> Result<usize> {
        let names = || spec.groups.iter().map(|it| it.name.get_ref().as_str());
        let wanted = name.get_ref();
        names().position(|it| it == wanted).ok_or_else(|| {
            let help = match text::nearest(wanted, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "give the `name` of one of the [[groups]]".into(),
            };
            let message = format!("there is no group `{wanted}`");
            self.file.error(name.span(), &message, Some(&help))
        })
    }

    /// For each group, the indices of those that it depends on.
    pub fn dependencies(&self, spec: &Spec) -> Result<Vec<Vec<usize>>> {
        let mut depends = vec![Vec::new(); spec.groups.len()];
        for (index, group) in spec.groups.iter().enumerate() {
            for name in &group.depends {
                let other = self.group_index(spec, name)?;
                if depends[index].contains(&other) {
                    continue;
                }
                let mut seen = vec![false; depends.len()];
                if let Some(way_back) = way(&depends, other, index, &mut seen) {
                    let circle: Vec<&str> = std::iter::once(index)
                        .chain(way_back)
                        .map(|at| spec.groups[at].name.get_ref().as_str())
                        .collect();
                    let message = format!("`depends` goes in a circle: {}", circle.join(" -> "));
                    return Err(self.fault(name, &message));
                }
                depends[index].push(other);
            }
        }
        Ok(depends)
    }
}

/// A chain of dependencies from one group to another, with both ends.
fn way(depends: &[Vec<usize>], from: usize, to: usize, seen: &mut [bool]) -> Option<Vec<usize>> {
    if from == to {
        return Some(vec![to]);
    }
    if std::mem::replace(&mut seen[from], true) {
        return None;
    }
    let rest = depends[from]
        .iter()
        .find_map(|&next| way(depends, next, to, seen))?;
    Some([vec![from], rest].concat())
}
