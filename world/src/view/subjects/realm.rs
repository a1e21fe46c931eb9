//! What is seen of the tournament and the time of year.

use crate::base::trace::{self, Access};
use crate::model::realm::Tournament;
use crate::prelude::*;
use crate::view::View;
use crate::view::watching::tournament_row;

/// The proclaimed tournament, or null.
pub(crate) fn tournament(view: &View) -> Value {
    trace::note(Access::Read, tournament_row);
    view.world.tournament.as_ref().map_or(Value::Null, |Tournament { begins, entrants }| {
        let places = view.world.rules.realm.tournament.places;
        let entrants = view.names(entrants.iter().map(|(lord, _)| lord));
        json!({ "begins": begins, "places": places, "entrants": entrants })
    })
}

/// Such as `spring`, or null in a world without weather.
pub(crate) fn time_of_year(view: &View) -> Value {
    view.turns_with_the_sky();
    json!(view.world.sky().map(|sky| &sky.season(view.now).name))
}
