//! What a repair says of itself.

use std::fmt;
use std::path::PathBuf;

/// A part of the store that can be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A sled database, rebuilt from the mirror.
    Sled,
    /// A mirror segment, refilled from sled.
    Mirror,
    /// The file that says how far the log reaches.
    Head,
    /// One copy of a sealed volume, mended from the other.
    Sealed,
}

/// One repair. Each is also logged as a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mend {
    /// What was hurt.
    pub part: Part,
    /// Its file or folder.
    pub path: PathBuf,
    /// The last record before the hurt.
    pub last_good: u64,
    /// The last record that it holds now.
    pub last: u64,
    /// Where the damaged version is kept, unless it was missing or only behind.
    pub set_aside: Option<PathBuf>,
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { last_good, last, .. } = self;
        let path = self.path.display();
        let hurt = match (self.part, &self.set_aside) {
            (_, None) => "missing or cut short",
            // sled shows no difference between the two.
            (Part::Sled, Some(_)) => "cut short by a crash, or damaged,",
            (_, Some(_)) => "damaged",
        };
        let (name, source) = match self.part {
            Part::Head => return write!(f, "mended {path}, which was missing or damaged"),
            Part::Sled => ("sled database", "the mirror"),
            Part::Mirror => ("mirror segment", "sled"),
            Part::Sealed => ("sealed volume", "its other copy"),
        };
        write!(f, "mended the {name} {path} from {source}: it was {hurt} ")?;
        write!(f, "after record {last_good} and is whole up to record {last}")?;
        match &self.set_aside {
            Some(aside) => write!(f, "; the old one is kept as {}", aside.display()),
            None => Ok(()),
        }
    }
}
