//! A source to grade, written as one JSON object: what `POST /grade` and `bulk` take.
//!
//! ```text
//! {"language": "cpp", "source": "…", "problem": "17071"}
//! {"language": "python", "source": "…", "tests": [{"input": "1 2\n", "output": "3\n"}], "time": "2s"}
//! ```

mod answer;
mod own_problem;
mod ready;
mod written;

pub use answer::Answer;
pub use ready::ReadyProblem;
pub use written::GradeRequest;
