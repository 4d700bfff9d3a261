//! The indices by which expressions and the model refer to variables and scopes.

pub type VarId = usize;

pub type ScopeId = usize;

pub const ROOT: ScopeId = 0;
