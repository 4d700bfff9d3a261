//! Puts the C++ file together: the library, the problem, its groups and `main`.

use super::checks::{Step, steps};
use super::reader::table_and_reader;
use crate::input::cpp_code::{Code, block, string};
use crate::input::model::Model;

/// A protocol says how a validator tells the judge its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValidatorProtocol {
    /// A valid input exits with 0, and an invalid one with 3.
    Testlib,
    /// A valid input exits with 42, and an invalid one with 43.
    Kattis,
}

const INCLUDES: &str = "\
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

using namespace std::string_view_literals;
";

/// The library is the fixed code that a file needs.
pub struct Library(Vec<&'static str>);

impl Library {
    pub fn new() -> Self {
        Self(vec![
            INCLUDES,
            include_str!("library/wide.hpp"),
            include_str!("library/value.hpp"),
            include_str!("library/table.hpp"),
            include_str!("library/reader.hpp"),
        ])
    }

    fn add(&mut self, definition: &'static str) {
        if !self.0.contains(&definition) {
            self.0.push(definition);
        }
    }

    pub fn text(&self) -> String {
        Vec::from_iter(self.0.iter().map(|part| part.trim())).join("\n\n")
    }
}

/// Returns a namespace whose `Validate` throws if an input is invalid. That of a group runs after
/// the problem's, so if both read alike it only checks what is new.
pub fn namespace(
    name: &str,
    model: &Model,
    problem: Option<&Model>,
    library: &mut Library,
) -> String {
    let code = Code { model };
    let reader = table_and_reader(code);
    let (mut own, definitions) = steps(code);
    definitions.into_iter().for_each(|text| library.add(text));
    let problem = problem.map(|model| Code { model });
    let mut parts = Vec::new();
    let (mut head, mut body) = ("void Validate(std::string_view)", Vec::new());
    if let Some(problem) = problem.filter(|&problem| table_and_reader(problem) == reader) {
        let done = steps(problem).0;
        // A check may mean something else if a total of the same name does.
        let is_kept = |step: &Step| step.declaration.is_none() || own.contains(step);
        if done.iter().all(is_kept) {
            own.retain(|step| !done.contains(step));
        }
    } else {
        parts.push(reader);
        head = "void Validate(std::string_view Input)";
        body.push("BeginInput(Input);\nReadLayout();\nEndInput();".to_owned());
    }
    let mut quoted = None;
    for step in own {
        if step.statements.contains("Prime(") {
            library.add(include_str!("library/prime.hpp"));
        }
        parts.extend(step.declaration);
        if step.quote != quoted {
            quoted = step.quote;
            body.extend(quoted.iter().map(|quote| format!("\nChecking({quote});")));
        }
        body.push(step.statements);
    }
    parts.push(block(head, body.join("\n").trim_start()));
    let parts = parts.join("\n\n");
    format!("namespace {name} {{\n\n{parts}\n\n}}  // namespace {name}\n")
}

pub fn validator(model: &Model, groups: &[(&str, &Model)], protocol: ValidatorProtocol) -> String {
    let (valid, invalid) = match protocol {
        ValidatorProtocol::Testlib => (0, 3),
        ValidatorProtocol::Kattis => (42, 43),
    };
    let mut library = Library::new();
    let mut problem = namespace("Problem", model, None, &mut library);
    let mut entries = String::new();
    for ((name, group), number) in groups.iter().zip(1..) {
        let (name, inner) = (string(name), format!("Problem::Group{number}"));
        let code = namespace(&inner, group, Some(model), &mut library);
        problem += &format!("\n// The group {name} adds these constraints.\n{code}");
        entries += &format!("  {{{name}, {inner}::Validate}},\n");
    }
    let (library, main) = (library.text(), include_str!("library/main.hpp"));
    format!(
        "\
// An input validator in C++17, written by hideseek from a problem's layout and constraints.
// It reads standard input, and exits with {valid} if that is valid and with {invalid} if it is not.
// `--group NAME` adds the constraints of a group. The problem's own part is `namespace Problem`.

{library}

// ---- The problem.

{problem}
const int kValid = {valid}, kInvalid = {invalid};

struct Group {{
  std::string_view name;
  void (*validate)(std::string_view);
}};
const std::vector<Group> kGroups = {{
{entries}}};

{main}"
    )
}
