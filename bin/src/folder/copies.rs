//! Copying a world that is sound, and salvaging one that is not.

use std::path::Path;

use holdfast_persistence::{Options, Salvaged, salvage};
use holdfast_world::WorldTime;

use super::{Archive, Error, NewWorld, Result};

impl Archive {
    /// Copies the world as far as this archive sees it into a new folder, then reads the copy back
    /// and hashes its chain again.
    pub fn back_up(&self, to: impl AsRef<Path>) -> Result<Archive> {
        let end = self.log().end();
        let mut new = NewWorld::begin(to)?;
        new.copy(self, end.seq, WorldTime::from_millis(u64::MAX))?;
        let copy = new.publish()?;
        if copy.log().check_chain()? != end.hash {
            let cause =
                "the copy's chain differs from the original's; run `holdfast verify`".into();
            return Err(Error::Misfit { seq: end.seq, cause });
        }
        copy.take_tokens(self.folder())?;
        Ok(copy)
    }

    /// Lets the lords into this copy with the tokens that they have for the world in `source`.
    fn take_tokens(&self, source: &Path) -> Result<()> {
        crate::tokens::copy(source, self.folder(), self.last_seq()).map_err(Error::Tokens)
    }
}

/// Makes a world in `to` from every whole commit in `from`, up to the first that neither copy of
/// the log has. Nothing in `from` is changed.
pub fn recover(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<(Archive, Salvaged)> {
    let salvaged = salvage(from.as_ref(), to.as_ref(), Options::default())?;
    let copy = Archive::open(to)?;
    copy.take_tokens(from.as_ref())?;
    Ok((copy, salvaged))
}
