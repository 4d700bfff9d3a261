//! Sets of strings over printable ASCII, as automata that both recognise strings and spell them.

mod alphabet;
mod automaton;
mod language;

pub use alphabet::Alphabet;
pub use automaton::Automaton;
pub use language::Language;
