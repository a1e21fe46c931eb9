//! `fight --play` and `fight --html`.

use crate::binary::{Sandbox, in_repository};

/// A swordsman, three hexes from a wounded archer.
const LANE: &str = r#"
engine = "skirmish"
map = ["a g g g g d"]
attacker = { gold = 0, units = [{ unit = "swordsman", at = [0, 0] }] }
defender = { gold = 0, units = [{ unit = "archer", at = [3, 0], hp = 5 }] }
"#;

fn lane() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lane.toml", LANE);
    sandbox
}

#[test]
fn a_person_wins_by_typing() {
    let said = lane()
        .feed(&["fight", "lane.toml", "--play"], "\u{feff}WALK sw1 2, 0\r\n\r\nattack 1 2\r\n")
        .ok();
    // Attack 5 against defence 0 is the archer's 5 hit points.
    for phrase in
        ["SW1   .    .   ar2   .   [c]", "[C]   .   SW1  ar2", "takes 5, 0 left", "You win."]
    {
        assert!(said.contains(phrase), "{phrase:?} is not in:\n{said}");
    }
}

#[test]
fn mistakes_are_explained_and_cost_nothing() {
    let typed = "wlak 1 2,0\nwalk 1\nwalk 1 there\nattack 1 9\nattack 1 3,0\nmoves 1\nwalk 1 2,0\nattack 1 3,0\n";
    let ran = lane().feed(&["fight", "lane.toml", "--play", "--json"], typed);
    let phrases = [
        "did you mean `walk`?",
        "`walk UNIT HEX`",
        "not a hex",
        "no unit 9",
        "cannot attack there",
        "walk 1  1,0  2,0\n",
    ];
    for phrase in phrases {
        assert!(ran.stderr.contains(phrase), "{phrase:?} is not in:\n{}", ran.stderr);
    }
    let outcome = ran.json();
    assert_eq!((&outcome["winner"], &outcome["moves"]), (&"attacker".into(), &2.into()));
}

#[test]
fn the_computer_moves_first_against_a_defender() {
    let said = lane().feed(&["fight", "lane.toml", "--play=defender"], "").ok();
    assert!(
        said.contains("the attacker's swordsman 1 walks to 2,0") && said.contains("You lose."),
        "{said}"
    );
}

#[test]
fn leaving_every_turn_to_the_computer_gives_the_computers_match() {
    let (sandbox, file) = (Sandbox::new(), in_repository("tests/cases/skirmish/standard.toml"));
    let played = sandbox.feed(&["fight", &file, "--play", "--json"], "auto\n".repeat(40)).json();
    assert_eq!(played, sandbox.run(&["fight", &file, "--json"]).json());
}

#[test]
fn a_played_match_can_be_kept_as_a_page_once_it_is_over() {
    let (sandbox, args) = (lane(), ["fight", "lane.toml", "--play", "--html", "lane.html"]);
    sandbox.feed(&args, "quit\nresign\n").fails(0, &["unfinished"]);
    assert!(!sandbox.path("lane.html").exists());
    sandbox.feed(&args, "resign\n").fails(0, &["You lose."]);
    let page = std::fs::read_to_string(sandbox.path("lane.html")).unwrap();
    assert!(page.contains(r#""winner":"defender","ending":"resigned""#));
}

#[test]
fn only_a_skirmish_can_be_played() {
    let file = in_repository("tests/cases/field/cavalry-charge.toml");
    Sandbox::new().run(&["fight", &file, "--play"]).fails(2, &["only a skirmish", "field"]);
}

#[test]
fn a_page_holds_a_name_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("<!--<script>.toml", LANE);
    sandbox.run(&["fight", "<!--<script>.toml", "--html", "out.html"]).ok();
    let page = std::fs::read_to_string(sandbox.path("out.html")).unwrap();
    assert!(page.contains(r#""title":"\u003c!--\u003cscript>""#));
    // The import map, the battle, and the line that starts the viewer.
    assert_eq!(page.matches("<script").count(), 3);
}

#[test]
fn a_page_that_cannot_be_written_says_why_and_spares_the_set_up() {
    let sandbox = lane();
    sandbox
        .run(&["fight", "lane.toml", "--html", "no/such.html"])
        .fails(2, &["cannot write no/such.html"]);
    sandbox
        .run(&["fight", "lane.toml", "--html", "./lane.toml"])
        .fails(2, &["it is the set-up file"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("lane.toml")).unwrap(), LANE);
}
