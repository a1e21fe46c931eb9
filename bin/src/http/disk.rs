//! Watching the room on the world's disk. A shard that cannot write has to stop, so lords' orders
//! stop first, and leave a reserve to the timers and the operator.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use axum::http::StatusCode;

use super::api::locked;
use super::fault::{Fault, Result};

/// The warning comes with this many times the reserve left.
const WARNING: u64 = 4;
/// How long a lord is told to wait.
const RETRY_AFTER: Duration = Duration::from_secs(29);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Room {
    #[default]
    Ample,
    Low,
    /// Only the reserve is left.
    Reserved,
}

pub(super) struct Disk {
    reserve: u64,
    /// With the bytes that are free, if the system has said.
    state: Mutex<(Room, Option<u64>)>,
}

impl Disk {
    pub fn new(reserve: u64) -> Disk {
        Disk { reserve, state: Mutex::default() }
    }

    pub fn state(&self) -> (Room, Option<u64>) {
        *locked(&self.state)
    }

    /// Refuses a lord's order while only the reserve is left.
    pub fn check(&self) -> Result<()> {
        if self.state().0 < Room::Reserved {
            return Ok(());
        }
        let message = "the shard's disk is nearly full, so this order was not taken; the world \
                       goes on, and takes orders again once its operator has made room";
        Err(Fault::new(StatusCode::SERVICE_UNAVAILABLE, "disk_low", message).retry_in(RETRY_AFTER))
    }

    pub fn look_at(&self, folder: &Path) {
        match fs2::available_space(folder) {
            Ok(free) => self.note(free),
            Err(error) => tracing::debug!("the room on the disk is not known: {error}"),
        }
    }

    fn note(&self, free: u64) {
        let before = self.state().0;
        // A tenth more is needed to leave a state than to enter it, so that it does not flicker.
        let is_under =
            |limit: u64, room| free < if before >= room { limit + limit / 10 } else { limit };
        let room = if is_under(self.reserve, Room::Reserved) {
            Room::Reserved
        } else if is_under(self.reserve * WARNING, Room::Low) {
            Room::Low
        } else {
            Room::Ample
        };
        *locked(&self.state) = (room, Some(free));
        let [free, reserve] = [free, self.reserve].map(|bytes| bytes / 1_000_000);
        match room {
            _ if room == before => {}
            Room::Ample => tracing::warn!("the disk has room again: {free} MB are free"),
            Room::Low => tracing::warn!(
                "the disk has {free} MB free; lords' orders are taken until it has {reserve}"
            ),
            Room::Reserved => tracing::error!(
                "the disk has {free} MB free; lords' orders are turned away until you make room"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_comes_first_and_orders_are_taken_again_once_there_is_room() {
        use Room::*;
        let disk = Disk::new(100);
        let steps = [
            (400, Ample),
            (399, Low),
            (100, Low),
            (99, Reserved),
            (109, Reserved),
            (110, Low),
            (439, Low),
            (440, Ample),
        ];
        for (free, room) in steps {
            disk.note(free);
            assert_eq!(disk.state(), (room, Some(free)));
            assert_eq!(disk.check().is_ok(), room != Reserved);
        }
    }
}
