//! Outside bots: lords who are played by other programs, while world time stands still.
//!
//! All that a bot is told comes from its lord's view, and all that it does is that lord's orders.

mod program;
mod request;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use holdfast_world::{
    LordId, Name, Order, Path, Record, Refusal, Reply, Reported, Span, View, World, WorldTime,
};
use serde::Serialize;
use serde_json::{Value, json};

use self::program::{Program, Trouble};
use self::request::Request;
use crate::history::{count, value_at};

/// Raised if a bot that was written for the one before could go wrong.
const PROTOCOL: u32 = 1;
/// The most lines of a bot's in one turn.
const MOST_REQUESTS: usize = 10_000;
/// How many of its lord's latest battles a bot can read.
const BATTLES_KEPT: usize = 30;

/// A game in which time stands still.
pub(crate) trait Stage {
    fn world(&self) -> &World;
    fn now(&self) -> WorldTime;
    fn send(&mut self, order: &Order) -> Reply;
    /// The latest records with battles, of which the bots have yet to [hear](OutsideBots::hear).
    fn unheard(&self) -> &[Record];
}

/// `LORD=COMMAND`
#[derive(Clone, Debug)]
pub(crate) struct Casting {
    pub lord: Name,
    command: String,
}

impl FromStr for Casting {
    type Err = String;

    fn from_str(text: &str) -> Result<Casting, String> {
        let parts = text.split_once('=').filter(|(_, command)| !command.trim().is_empty());
        let (lord, command) = parts.ok_or("give LORD=COMMAND, as in carol='python3 bot.py'")?;
        let lord = Name::new(lord).map_err(|invalid| invalid.message)?;
        Ok(Casting { lord, command: command.to_owned() })
    }
}

/// Why the play cannot go on with a bot.
#[derive(Debug, thiserror::Error)]
#[error("the bot of {} (`{}`), {when}, {why}", .casting.lord, .casting.command)]
pub(crate) struct BotFault {
    casting: Casting,
    when: String,
    why: String,
}

impl Casting {
    fn fault(&self, now: Option<WorldTime>, why: impl fmt::Display) -> BotFault {
        let when = now.map_or("at its start".into(), |now| format!("in its turn at {now}"));
        BotFault { casting: self.clone(), when, why: why.to_string() }
    }
}

/// What came of one bot's orders.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Conduct {
    orders: u64,
    /// By code.
    refused: BTreeMap<String, u64>,
}

impl Conduct {
    pub fn add(&mut self, more: &Conduct) {
        self.orders += more.orders;
        for (code, times) in &more.refused {
            *self.refused.entry(code.clone()).or_default() += times;
        }
    }

    fn note(&mut self, reply: &Reply) {
        self.orders += 1;
        if let Some(refusal) = reply.refusal() {
            *self.refused.entry(refusal.code().to_owned()).or_default() += 1;
        }
    }
}

impl fmt::Display for Conduct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes = Vec::from_iter(self.refused.iter().map(|(code, n)| format!("{n} {code}")));
        let refused = if codes.is_empty() { "none".into() } else { codes.join(", ") };
        write!(f, "gave {} (refused: {refused})", count(self.orders, "order"))
    }
}

/// The outside bots of one game. Their programs end when this is dropped.
#[derive(Default)]
pub(crate) struct OutsideBots(Vec<Bot>);

struct Bot {
    casting: Casting,
    lord: LordId,
    program: Program,
    wakes: WorldTime,
    /// Newest first.
    battles: VecDeque<Reported>,
    conduct: Conduct,
}

impl OutsideBots {
    /// Starts each program, and sees that it answers. Their first turns are at `now`.
    pub fn start(
        castings: &[Casting],
        patience: Duration,
        world: &World,
        now: WorldTime,
    ) -> Result<OutsideBots, BotFault> {
        let mut bots: Vec<Bot> = Vec::new();
        for casting in castings {
            let lord = world.lord_named(&casting.lord).map_err(|refusal| {
                let join = json!({ "command": "join", "lord": casting.lord });
                let how = format!("to add one, give `holdfast send` {join}");
                casting.fault(None, format!("has nobody to play: {refusal} ({how})"))
            })?;
            if bots.iter().any(|bot| bot.lord == lord) {
                return Err(casting.fault(None, "has a lord whom another --bot plays"));
            }
            let name = world.name_of(lord).expect("a lord has a name");
            let program = greet(&casting.command, name, patience);
            bots.push(Bot {
                program: program.map_err(|trouble| casting.fault(None, trouble))?,
                casting: casting.clone(),
                lord,
                wakes: now,
                battles: VecDeque::new(),
                conduct: Conduct::default(),
            });
        }
        Ok(OutsideBots(bots))
    }

    pub fn lords(&self) -> Vec<LordId> {
        self.0.iter().map(|bot| bot.lord).collect()
    }

    pub fn next_waking(&self) -> Option<WorldTime> {
        self.0.iter().map(|bot| bot.wakes).min()
    }

    /// Keeps the battles in `records` for those who fought them.
    pub fn hear(&mut self, records: &[Record]) {
        for bot in &mut self.0 {
            for record in records {
                let own = record.battles().filter(|battle| battle.involves(bot.lord));
                for reported in own.filter_map(|battle| record.reported(battle.number())) {
                    bot.battles.truncate(BATTLES_KEPT - 1);
                    bot.battles.push_front(reported);
                }
            }
        }
    }

    /// Gives each bot that is due its turn, in the order in which they were named, until the season
    /// is over.
    pub fn take_turns(&mut self, stage: &mut impl Stage) -> Result<(), BotFault> {
        let now = stage.now();
        for bot in self.0.iter_mut().filter(|bot| bot.wakes <= now) {
            if stage.world().is_over() {
                break;
            }
            let sleep = bot.take_turn(stage).map_err(|trouble| {
                bot.program.end();
                bot.casting.fault(Some(now), trouble)
            })?;
            bot.wakes = now + sleep.unwrap_or(stage.world().rules().bots_wake_every());
        }
        Ok(())
    }

    /// Ends the programs, and gives what came of each lord's orders.
    pub fn dismiss(self) -> BTreeMap<String, Conduct> {
        self.0.into_iter().map(|bot| (bot.casting.lord.to_string(), bot.conduct)).collect()
    }
}

/// A program must answer once before it is shown the world, so that one which cannot changes nothing.
fn greet(command: &str, lord: &Name, patience: Duration) -> Result<Program, Trouble> {
    let mut program = Program::start(command, patience).map_err(Trouble::Unstarted)?;
    let start = json!({ "type": "start", "protocol": PROTOCOL, "lord": lord });
    let answer = program.open_with(start.to_string()).and_then(|()| next_request(&mut program));
    let trouble = match answer {
        Ok((_, Request::Done(None))) => return Ok(program),
        Ok((line, _)) => {
            Trouble::Nonsense { line, why: "the answer to \"start\" is {\"done\":true}".into() }
        }
        Err(trouble) => trouble,
    };
    program.end();
    Err(trouble)
}

/// The program's next request, with the number of its line.
fn next_request(program: &mut Program) -> Result<(u64, Request), Trouble> {
    let line = program.listen()?;
    match line.text.and_then(|text| Request::read(&text)) {
        Ok(request) => Ok((line.number, request)),
        Err(why) => Err(Trouble::Nonsense { line: line.number, why }),
    }
}

impl Bot {
    /// Gives how long it would then sleep.
    fn take_turn(&mut self, stage: &mut impl Stage) -> Result<Option<Span>, Trouble> {
        let name = stage.world().name_of(self.lord).expect("a lord has a name").clone();
        let view = stage.world().view(stage.now()).seen_by(Some(self.lord));
        self.program.open_with(briefing(view, &name, stage.now()).to_string())?;
        let mut line = 0;
        for _ in 0..MOST_REQUESTS {
            let request;
            (line, request) = next_request(&mut self.program)?;
            let answer = match request {
                Request::Done(sleep) => return Ok(sleep),
                Request::Get(path) => self.get(stage, &path),
                Request::Preview(order) => {
                    json!(as_lord(&name, order, |order| stage.world().preview(stage.now(), order)))
                }
                Request::Order(order) => {
                    let reply = as_lord(&name, order, |order| stage.send(order));
                    self.conduct.note(&reply);
                    json!(reply)
                }
            };
            self.program.say(answer.to_string())?;
        }
        let why = format!("it is not done after {MOST_REQUESTS} lines in one turn");
        Err(Trouble::Nonsense { line, why })
    }

    fn get(&self, stage: &impl Stage, path: &str) -> Value {
        let battles = |number| {
            let kept = || self.battles.iter().find(|it| it.battle.number() == number).cloned();
            crate::scenario::battle_in(stage.unheard(), number).or_else(kept)
        };
        let view = stage.world().view(stage.now()).seen_by(Some(self.lord)).with_battles(&battles);
        match path.parse::<Path>().and_then(|path| value_at(view, &path)) {
            Ok(value) => json!({ "ok": true, "value": value }),
            Err(error) => json!({ "ok": false, "code": "not_found", "message": error.to_string() }),
        }
    }
}

/// The line that begins a turn: what any bot needs, in a size that does not grow with the world.
fn briefing(view: View, lord: &Name, now: WorldTime) -> Value {
    let get =
        |parts: &[&str]| view.get(&Path::from_iter(parts.iter().copied())).unwrap_or_default();
    let me = get(&["lords", lord]);
    let own = me["villages"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let villages = Value::from_iter(own.map(|name| (name, get(&["villages", name]))));
    let mut briefing = json!({ "type": "turn", "time": now, "lord": lord });
    (briefing["me"], briefing["villages"], briefing["armies"]) = (me, villages, get(&["armies"]));
    briefing
}

/// What `give` answers to `order` as that of `lord`, unless it is malformed or claims another.
fn as_lord(
    lord: &Name,
    order: Result<Order, Refusal>,
    give: impl FnOnce(&Order) -> Reply,
) -> Reply {
    match order {
        Ok(order) if order.by().is_none_or(|by| Name::same(by, lord)) => {
            give(&order.given_by(lord.clone()))
        }
        Ok(_) => Refusal::new("not_yours", format!("this bot plays only {lord}")).into(),
        Err(refusal) => refusal.into(),
    }
}
