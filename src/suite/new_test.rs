//! A test while it is being made.

use super::manifest::{ListedTest, TestOrigin};
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::hash::Hash;
use crate::input::Format;
use crate::problem::{Plan, Problem};

/// The problem's constraints or a group's, from which tests are derived.
#[derive(Clone)]
pub struct Derivation<'a> {
    /// The names of its tests begin with this.
    pub prefix: String,
    pub format: &'a Format,
}

impl Derivation<'_> {
    pub fn is_group(&self) -> bool {
        !self.prefix.is_empty()
    }

    /// Returns the tests that were derived from it.
    pub fn among<'t>(&self, tests: &'t [NewTest]) -> impl Iterator<Item = &'t NewTest> {
        let is_own = |derived: &Derived| derived.prefix == self.prefix;
        tests
            .iter()
            .filter(move |test| test.derived.as_ref().is_some_and(is_own))
    }
}

/// Returns those of the groups, and then the problem's own.
pub fn derivations<'a>(problem: &'a Problem, plan: &'a Plan) -> Vec<Derivation<'a>> {
    let groups = plan
        .groups
        .iter()
        .filter_map(|group| Some((format!("group-{}-", group.name), group.format.as_ref()?)));
    let own = problem.format.iter().map(|format| (String::new(), format));
    let all = groups.chain(own);
    all.map(|(prefix, format)| Derivation { prefix, format })
        .collect()
}

/// Where a derived test comes from.
#[derive(Clone)]
pub struct Derived {
    pub prefix: String,
    pub method: Method,
    /// When some tests must go, the highest ranks do.
    pub rank: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Shape,
    Random,
    Killer,
    ChosenSmall,
    ChosenLarge,
}

pub struct NewTest {
    pub name: String,
    pub origin: TestOrigin,
    /// A test that the setter gave or generated has none.
    pub derived: Option<Derived>,
    pub input: Hashed,
    pub answer: Hashed,
}

/// Bytes that have been moved out of memory if they are many.
#[derive(Clone)]
pub struct Hashed {
    pub blob: Blob,
    pub hash: Hash,
}

impl Hashed {
    pub fn new(blob: Blob) -> Result<Self> {
        Ok(Self {
            hash: blob.hash().doing("keep a test")?,
            blob: blob.spilled().doing("keep a test")?,
        })
    }
}

impl NewTest {
    pub fn is_made_by(&self, method: Method) -> bool {
        self.derived.as_ref().is_some_and(|it| it.method == method)
    }

    pub fn size(&self) -> u64 {
        self.input.blob.size() + self.answer.blob.size()
    }

    pub fn entry(&self, plan: &Plan) -> Result<ListedTest> {
        let mut groups = Vec::new();
        if !plan.groups.is_empty() {
            let bytes = self.input.blob.bytes().doing("read a test")?;
            for group in &plan.groups {
                let holds = group
                    .format
                    .as_ref()
                    .map_or(Ok(true), |format| format.accepts(&bytes));
                if holds.map_err(|cause| Error::usage(cause).within(&self.name))? {
                    groups.push(group.name.clone());
                }
            }
        }
        Ok(ListedTest {
            name: self.name.clone(),
            origin: self.origin,
            input: self.input.hash.to_string(),
            answer: self.answer.hash.to_string(),
            groups,
        })
    }
}
