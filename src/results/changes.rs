//! How the grades differ from those of an earlier report, as the JSON report holds it.

use serde::Serialize;

use crate::problem::whole_or_null;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Changes {
    /// The earlier report's file.
    pub since: String,
    /// The earlier run was interrupted, so some of its grades were not final.
    pub was_incomplete: bool,
    pub new_problems: Vec<String>,
    pub gone_problems: Vec<String>,
    pub students: Vec<StudentChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StudentChange {
    pub name: String,
    pub id: Option<String>,
    pub status: ChangeStatus,
    /// Those of the problems in both reports whose points changed.
    pub problems: Vec<ProblemChange>,
    pub total: OldAndNew,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeStatus {
    Changed,
    New,
    Gone,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ProblemChange {
    pub name: String,
    #[serde(flatten)]
    pub points: OldAndNew,
}

/// `None` is a blank, or a student who is not in that report.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct OldAndNew {
    #[serde(serialize_with = "whole_or_null")]
    pub old: Option<f64>,
    #[serde(serialize_with = "whole_or_null")]
    pub new: Option<f64>,
}
