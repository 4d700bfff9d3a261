//! Represents sets of strings over printable ASCII as automata, which both recognise and generate
//! them.

mod alphabet;
mod automaton;
mod editor;
mod language;

pub use alphabet::Alphabet;
pub use automaton::Automaton;
pub use editor::Editor;
pub use language::Language;
