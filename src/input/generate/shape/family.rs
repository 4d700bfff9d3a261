//! The families of shapes, and how they share a budget.

/// The shapes of a family aim at the same kind of fault. Of two with one rank, that of the earlier
/// family comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// These touch the bounds, so no budget leaves one out.
    Bounds,
    Scalars,
    Trees,
    /// These killers lay out a list of edges.
    Routes,
    Grids,
    /// These killers spell long strings.
    Strings,
    Points,
    Ranges,
    /// These killers store keys or edges, and then ask about them.
    Queries,
    /// These killers chain rows that refer to earlier rows.
    Histories,
    Cases,
    /// A word of the language builds these in its own way.
    Words,
    Letters,
    /// Every value is at the same bound.
    Extremes,
    Graphs,
    Branches,
    /// These killers aim at hash tables and pivots.
    Arrays,
    Sizes,
    Values,
    /// One lone number is at a landmark.
    Parameters,
    Numbers,
}

impl Family {
    /// Returns how many ranks lie between two large shapes of the family. The structure of an input
    /// says most about its problem, so those families get a turn most often.
    pub fn pace(self) -> usize {
        match self {
            Self::Bounds => 0,
            Self::Scalars | Self::Trees | Self::Routes | Self::Grids | Self::Strings => 1,
            Self::Points | Self::Ranges | Self::Queries | Self::Histories => 1,
            Self::Cases | Self::Words => 1,
            Self::Letters | Self::Extremes | Self::Graphs | Self::Branches | Self::Arrays => 2,
            Self::Sizes | Self::Values => 3,
            Self::Parameters => 4,
            Self::Numbers => 6,
        }
    }
}
