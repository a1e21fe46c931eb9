//! The chapter on commanders, and the bonuses that they share with regiments and promotions. The
//! field engine keeps those tables to itself, so they are read as the ruleset writes them.

use super::{Chapter, Entry, List, entry, list, sentences};
use crate::prelude::*;
use crate::ruleset::{GOLD, Ruleset};
use crate::view::guide::wording::{series, words};

pub(super) fn commanders(rules: &Ruleset) -> Chapter {
    let field = &rules.to_json()["field"];
    let fee = Counts::one(GOLD, rules.war.title_cost.0);
    Chapter {
        title: "Commanders",
        text: vec![
            "An army's first commander leads it in the field. Command is how many companies he can \
            control, and rally how often in a round he can steady them."
                .into(),
            format!(
                "A commander's nature may make him object to an order. His loyalty is then the chance \
                in 100 that he obeys. One who has refused goes on refusing for {}, but always comes \
                home when recalled.",
                rules.war.defiance
            ),
            "You have one of each title to grant. A commander earns a promotion at each level.".into(),
        ],
        lists: vec![
            list("attributes", "Natures", entries(&field["attributes"])),
            list("titles", "Titles", entries(&field["titles"]).map(|it| it.costing(&fee, None))),
            list("leader_promotions", "Commanders' promotions", entries(&field["leader_promotions"])),
        ],
    }
}

pub(super) fn company_lists(rules: &Ruleset) -> Vec<List> {
    let field = &rules.to_json()["field"];
    vec![
        list("promotions", "Companies' promotions", entries(&field["promotions"])),
        list("regiments", "Regiments", entries(&field["regiments"])),
    ]
}

fn pairs(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn entries(table: &Value) -> impl Iterator<Item = Entry> {
    pairs(table).map(|(key, written)| {
        let names = |key: &str| {
            let names = written[key].as_array().into_iter().flatten().filter_map(Value::as_str);
            Vec::from_iter(names.map(words))
        };
        let (slots, classes) = (names("slots"), names("classes"));
        let effects = effects(written);
        let gives = (!effects.is_empty()).then(|| format!("Gives {}.", series(effects)));
        entry(key, sentences([gives].into_iter().chain(objections(written))))
            .fact_if(!slots.is_empty(), "Companies", slots.join(", "))
            .fact_if(!classes.is_empty(), "Only for", series(classes))
    })
}

/// The orders that a commander with this trait may refuse.
fn objections(written: &Value) -> [Option<String>; 3] {
    let to_foes = |key: &str, side: &str| {
        let share = written[key].as_f64()? * 100.0;
        Some(format!("Objects to fighting foes with {side} {share:.0}% of his numbers."))
    };
    let always = written["balks_always"] == true;
    let always = always.then(|| "Objects to every order to march or fight.".into());
    [always, to_foes("balks_above", "over"), to_foes("balks_below", "under")]
}

/// Each change that a trait, a regiment or a bonus makes.
fn effects(table: &Value) -> Vec<String> {
    pairs(table).flat_map(|(key, value)| effect(key, value)).collect()
}

fn effect(key: &str, value: &Value) -> Vec<String> {
    let number = |value: &Value| value.as_f64().unwrap_or_default();
    let share = |value: &Value| format!("{:+}%", (number(value) * 100.0).round());
    let points = |what: &str| format!("{:+} {what}", number(value));
    let told = match key {
        _ if *value == false => return Vec::new(),
        "flaw" | "slots" | "classes" | "balks_always" | "balks_above" | "balks_below" => {
            return Vec::new();
        }
        "all" | "bonus" => return effects(value),
        "only" => {
            let of_class = |(class, bonus)| {
                effects(bonus).into_iter().map(move |it| format!("{it} for {class}"))
            };
            return pairs(value).flat_map(of_class).collect();
        }
        "attack_against" | "defence_against" | "attack_in" | "defence_in" => {
            let each = |(whom, it)| format!("{} {} {whom}", share(it), words(key));
            return pairs(value).map(each).collect();
        }
        "attack" | "defence" => format!("{} {key}", share(value)),
        "cover" => format!("{} to the cover of ground and earthworks", share(value)),
        "initiative" => points("initiative (the lowest strikes first)"),
        "first_damage" => points("damage in the first attack"),
        "pierce" => points("armour pierced"),
        "opening_pierce" => points("armour pierced in the first round"),
        "shock" => points("morale taken by each attack"),
        "free_passes" => points("failed morale check ignored"),
        "sure_footed" => "no penalty for ground or rivers".into(),
        "all_weather" => "no penalty for weather".into(),
        _ => points(&words(key)),
    };
    vec![told]
}
