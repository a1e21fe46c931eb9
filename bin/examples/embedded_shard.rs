//! A shard inside your own program: found a world on disk, play it, give an order, and read its past.
//!
//! `cargo run --example embedded_shard`

use holdfast::folder::{Archive, NewWorld};
use holdfast::json;
use holdfast::shard::{Options, Shard};
use holdfast::world::{Founding, Game, Order, Ruleset, WorldTime};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();

    let mut records = Vec::new();
    let game = Game::found(&Founding::generated(7, Ruleset::default(), 4), &mut records)?;
    let mut new = NewWorld::begin(folder)?;
    new.add(&records)?;
    new.finish(game.now())?;

    // Each turn is durable by the time it returns. `Shard::spawn` takes turns by the real clock.
    let mut shard = Shard::open(folder, Options::default())?;
    shard.play_until("2d".parse()?, |_| true)?;
    let join = Order::from_json(json!({ "command": "join", "lord": "carol" }))?;
    println!("{}", json!(shard.turn([&join])?.outcomes[0].reply));
    shard.close()?;

    let archive = Archive::open(folder)?;
    let yesterday: WorldTime = "1d".parse()?;
    let world = archive.world_at(archive.seq_at(yesterday)?)?;
    println!("lords yesterday: {:?}", world.view(yesterday).keys(&"lords".parse()?)?);
    Ok(())
}
