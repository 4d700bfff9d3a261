//! The keys of `problem.toml`. The doc comments here are what editors show through the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::scoring::Credit;
use crate::check::Protocol;

/// A value and its place in the file.
pub type Text = Spanned<String>;

/// A hideseek problem. Every key is optional, and paths are relative to this file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub struct Spec {
    /// The version of this file's format: 1.
    #[schemars(with = "Option<u32>")]
    pub format: Option<Spanned<u32>>,
    pub title: String,
    /// The solution that writes the answers: a source file, an executable or "builtin:ID".
    #[schemars(with = "Option<String>")]
    pub reference: Option<Text>,
    /// How output is judged.
    #[schemars(with = "Option<Checker>")]
    pub checker: Option<Spanned<Value>>,
    /// The problem's own sources, each built with a submission of its language and started in its place.
    #[schemars(with = "Vec<String>")]
    pub drivers: Vec<Text>,
    /// The Python function to call, with each input line as an argument in JSON.
    #[schemars(with = "Option<String>")]
    pub function: Option<Text>,
    /// More words for the compiler of each extension, such as c = "-Wall -Werror".
    #[schemars(with = "BTreeMap<String, Arguments>")]
    pub flags: BTreeMap<String, Spanned<Arguments>>,
    /// The program that talks to the submission.
    pub interactor: Option<Program>,
    /// The files that a solution uses in place of its standard streams.
    #[schemars(with = "Option<Io>")]
    pub io: Option<Spanned<Io>>,
    /// The encoding of files that are not UTF-8, such as "gbk"; CP949 by default.
    #[schemars(with = "Option<String>")]
    pub encoding: Option<Text>,
    /// The language of each extension, such as py = "pypy".
    pub languages: BTreeMap<String, String>,
    /// How points are earned, in the problem and in each group that does not say.
    pub score: Credit,
    pub limits: Limits,
    pub input: Input,
    pub tests: Tests,
    /// The statement's examples.
    #[schemars(with = "Vec<Case>")]
    pub samples: Vec<Spanned<Case>>,
    /// Pinned inputs.
    #[schemars(with = "Vec<Case>")]
    pub cases: Vec<Spanned<Case>>,
    /// Programs that print a test.
    pub generators: Vec<Generator>,
    /// Subtasks.
    pub groups: Vec<Group>,
    /// What labelled solutions must score.
    pub submissions: Vec<Submission>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Checker {
    /// "lines" (the default), "tokens", "words", "exact", "contains", "regex", "json" or "builtin:ID".
    Named(String),
    /// Tokens, with numbers equal within this absolute or relative error.
    Float { float: f64 },
    /// What this program accepts.
    Program {
        program: String,
        #[serde(default)]
        protocol: Protocol,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// A source file, an executable or a folder of sources.
    #[schemars(with = "String")]
    pub program: Text,
    #[serde(default)]
    pub protocol: Protocol,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Io {
    /// The file that holds the input, such as "task.in"; by default standard input.
    pub input: Option<String>,
    /// The file that is judged, such as "task.out"; by default standard output.
    pub output: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// CPU time, such as "0.25s" (the default).
    #[schemars(with = "Option<String>")]
    pub time: Option<Spanned<Value>>,
    /// Peak resident memory, such as "512MB" (the default).
    #[schemars(with = "Option<String>")]
    pub memory: Option<Spanned<Value>>,
    /// Standard output, such as "64MB" (the default).
    #[schemars(with = "Option<String>")]
    pub output: Option<Spanned<Value>>,
    /// Processes at once, from 1 (the default) to 256.
    #[schemars(with = "Option<u32>")]
    pub processes: Option<Spanned<u32>>,
    pub allowances: Allowances,
    /// CPU time for each run of the problem's own programs: by default "10s", or ten times `time`.
    #[schemars(with = "Option<String>")]
    pub judge_time: Option<Spanned<Value>>,
}

/// Extra time and memory for slower languages.
#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Allowances {
    #[default]
    Baekjoon,
    None,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// The lines of the input, in the input language.
    #[schemars(with = "Option<String>")]
    pub layout: Option<Text>,
    /// What the values must satisfy, such as "1 <= n <= 10^5".
    #[schemars(with = "Vec<String>")]
    pub constraints: Vec<Text>,
    /// A program for the rules that constraints cannot express.
    pub validator: Option<Program>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tests {
    /// Where `gen` writes; "testdata" by default.
    pub dir: Option<String>,
    /// 1 by default.
    pub seed: Option<u64>,
    /// How many random tests to add to the edge cases; 20 by default.
    #[schemars(with = "Option<u32>")]
    pub random: Option<Spanned<u32>>,
    /// The most derived tests.
    #[schemars(with = "Option<u32>")]
    pub most: Option<Spanned<u32>>,
    /// The most bytes in the derived tests and their answers, such as "20MB".
    #[schemars(with = "Option<String>")]
    pub size: Option<Spanned<Value>>,
    /// How many small inputs the reference answers, to choose tests from; 0 turns that off. By default 1000,
    /// or 300 if the reference or a validator starts slowly.
    #[schemars(with = "Option<u32>")]
    pub candidates: Option<Spanned<u32>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// Letters, digits, `-` and `_`; by default its position.
    #[schemars(with = "Option<String>")]
    pub name: Option<Text>,
    #[schemars(with = "Option<String>")]
    pub input: Option<Text>,
    /// A file that holds the input.
    #[schemars(with = "Option<String>")]
    pub file: Option<Text>,
    /// A right output, which the reference must agree with.
    pub output: Option<String>,
    /// What a sample of an interactive problem shows: lines that the solution reads (`<`) and writes (`>`).
    #[schemars(with = "Option<String>")]
    pub dialogue: Option<Text>,
    /// The solution's arguments.
    pub args: Option<Arguments>,
    /// Files or folders to put in the solution's working directory, under the same paths.
    #[schemars(with = "Vec<String>")]
    pub files: Vec<Text>,
    /// The code with which the solution must exit; 0 by default.
    #[schemars(with = "Option<u8>")]
    pub exit: Option<Spanned<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    #[schemars(with = "String")]
    pub program: Text,
    /// For its tests' names; by default the program's.
    #[schemars(with = "Option<String>")]
    pub name: Option<Text>,
    /// `{seed}` becomes a number of the test's own, and `{index}` counts from 1.
    pub args: Option<Arguments>,
    /// How many tests it makes; 1 by default.
    #[schemars(with = "Option<u32>")]
    pub count: Option<Spanned<u32>>,
    /// The group whose constraints its tests must meet.
    #[schemars(with = "Option<String>")]
    pub group: Option<Text>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "write the arguments as a list of strings, or as one string"
)]
pub enum Arguments {
    Line(String),
    List(Vec<Argument>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Argument {
    Text(String),
    Number(i64),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    #[schemars(with = "String")]
    pub name: Text,
    #[schemars(with = "f64")]
    pub points: Spanned<f64>,
    /// The group in words, as Markdown, which the statement shows in place of its constraints.
    pub about: Option<String>,
    /// Added to the problem's.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub constraints: Vec<Text>,
    /// It earns nothing unless every test of these groups is accepted.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub depends: Vec<Text>,
    /// How its points are earned; by default as the problem's.
    pub score: Option<Credit>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    /// A file or folder in `submissions/<label>/`.
    #[schemars(with = "String")]
    pub file: Text,
    /// A number, or the least and the most, such as [20, 40].
    #[schemars(with = "ExpectedScore")]
    pub score: Spanned<ExpectedScore>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write a number, or a range such as [20, 40]")]
pub enum ExpectedScore {
    Exactly(f64),
    Between(#[schemars(length(equal = 2))] Vec<f64>),
}

pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!(
        "{:#}\n",
        generator.into_root_schema_for::<Spec>().as_value()
    )
}
