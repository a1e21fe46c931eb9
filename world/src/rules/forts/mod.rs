//! Forts on the map. A garrisoned one commands its province: an enemy must storm it or starve it.

mod battle;
mod manning;
mod storming;
mod surrender;
mod works;

pub(crate) use self::battle::FormUp;
pub(crate) use self::manning::{Garrison, Withdraw, man};
pub(crate) use self::storming::{Starve, Storm, arrive, bar_the_way, follow_the_province, relieve};
pub(crate) use self::works::{BuildFort, Drill, UpgradeFort, check_ground};
use crate::model::forts::Timer;
use crate::rules::{Decision, hunger};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    match *timer {
        Timer::WorkDone(fort) => works::finish(d, fort),
        Timer::MonthEnds(place) => hunger::end_month(d, place),
        Timer::Surrenders(place) => surrender::surrender(d, place),
    }
}
