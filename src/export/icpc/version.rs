//! The two versions of the format, and what each calls its parts.

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// 2025-09.
    Modern,
    Legacy,
}

impl Version {
    fn either(self, modern: &'static str, legacy: &'static str) -> &'static str {
        match self {
            Self::Modern => modern,
            Self::Legacy => legacy,
        }
    }

    pub fn statement_folder(self) -> &'static str {
        self.either("statement", "problem_statement")
    }

    pub fn output_validator_folder(self) -> &'static str {
        self.either("output_validator", "output_validators/judge")
    }

    pub fn group_file(self) -> &'static str {
        self.either("test_group.yaml", "testdata.yaml")
    }

    /// What comes before `invalid_input/` and its like. Legacy tools refuse them in `data/`.
    pub fn validator_tests_prefix(self) -> &'static str {
        self.either("data/", "")
    }
}
