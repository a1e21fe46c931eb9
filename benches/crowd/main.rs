//! Many players at once, and one who means harm, each against a baseline measured in the same run.
//!
//! `cargo bench --bench crowd` prints a Markdown table; name parts after `--` to run only those.
//! `CROWD_LORDS` and `CROWD_SECONDS` shrink it. It needs Linux, and talks only to shards that it
//! starts on loopback.

mod client;
mod players;
mod rivals;
mod served;

use std::time::Duration;

use served::{Served, Staged};

#[global_allocator]
static ALLOCATOR: holdfast::Allocator = holdfast::Allocator;

/// The shard has given way once a hundredth of its answers take this long.
const TOO_SLOW: Duration = Duration::from_millis(250);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let wants = |part: &str| asked.is_empty() || asked.iter().any(|asked| asked == part);
    let lords = setting("CROWD_LORDS", 10_000);
    let lasts = Duration::from_secs(setting("CROWD_SECONDS", 60) as u64);
    println!("| Work | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|");
    let staged = Staged::new(lords);
    let shard = Served::start(&staged).await;
    if wants("players") {
        compare_crowds(&shard, lords, lasts).await;
    }
    if wants("rivals") {
        rivals::measure(&shard, lasts / 12).await;
    }
    if wants("ceiling") {
        find_ceiling(&shard, lords, lasts / 3).await;
    }
}

async fn compare_crowds(shard: &Served, lords: usize, lasts: Duration) {
    let few = players::play(shard, lords / 100, lasts).await;
    let all = players::play(shard, lords, lasts).await;
    let (accepted, given) = (all.accepted, all.orders.len());
    let kinds = [
        (format!("orders ({accepted} of {given} accepted)"), &all.orders, &few.orders),
        (format!("reads ({})", all.reads.len()), &all.reads, &few.reads),
    ];
    for (kind, waits, baseline) in kinds {
        let (median, [waits, baseline]) = (percentile(waits, 50), [p99(waits), p99(baseline)]);
        row(
            &format!("p99 of {kind}, {lords} connected"),
            format!("{waits:.1?}, median {median:.1?}"),
            format!("{} connected: {baseline:.1?}", lords / 100),
            waits.div_duration_f64(baseline),
            "At most 5x",
        );
    }
    let used = format!("{:.2} cores, {:.0} MB, {} failed", all.cores, all.megabytes, all.failures);
    let baseline = format!("{:.2} cores, {:.0} MB", few.cores, few.megabytes);
    row("The shard meanwhile", used, baseline, all.cores / few.cores, "Under 1 core and 2 GB");

    let staged = Staged::new(lords / 10);
    let small = players::play(&Served::start(&staged).await, lords / 10, lasts).await;
    let [large, small] = [(all.cores, lords), (small.cores, lords / 10)]
        .map(|(cores, players)| cores * 60_000.0 / players as f64);
    row(
        &format!("CPU for a player's minute at {lords} lords"),
        format!("{large:.2} ms"),
        format!("At {}: {small:.2}", lords / 10),
        large / small,
        "At most 1.5x",
    );
}

async fn find_ceiling(shard: &Served, lords: usize, lasts: Duration) {
    for players in [3, 4, 6, 8, 12, 16].map(|halves| lords * halves / 2) {
        let played = players::play(shard, players, lasts).await;
        let slowest = p99(&played.orders).max(p99(&played.reads));
        row(
            &format!("{players} players, {} with a stream", played.streams),
            format!("p99 {slowest:.1?}, {:.2} cores, {} failed", played.cores, played.failures),
            format!("Gives way at {TOO_SLOW:?}"),
            slowest.div_duration_f64(TOO_SLOW),
            "None",
        );
        if slowest > TOO_SLOW || played.failures > 0 {
            return;
        }
    }
}

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |given| given.parse().expect("a whole number"))
}

fn p99(waits: &[Duration]) -> Duration {
    percentile(waits, 99)
}

fn percentile(waits: &[Duration], percent: usize) -> Duration {
    let mut waits = waits.to_vec();
    waits.sort();
    waits.get(waits.len() * percent / 100).copied().unwrap_or_default()
}

fn row(work: &str, measured: String, baseline: String, ratio: f64, target: &str) {
    println!("| {work} | {measured} | {baseline} | {ratio:.2}x | {target} |");
}
