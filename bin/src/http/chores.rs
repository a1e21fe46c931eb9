//! What the server does unasked, for as long as the shard runs.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::api::Api;

const DISK_INTERVAL: Duration = Duration::from_secs(1);
const SETTLING_INTERVAL: Duration = Duration::from_secs(10);
/// The caches each hold a world, whose rows the live one must copy before changing them. Bringing
/// them up to date lets the old rows go.
const CACHE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) fn start(api: &Arc<Api>, folder: &Path, runtime: &Runtime) -> io::Result<()> {
    // Subscribing comes first, so that each commit is either before `seq` or still to be heard of.
    let (commits, hub) = (api.shard.subscribe(), api.hub.clone());
    hub.begin_after(api.shard.peek(|world| world.seq()));
    thread::Builder::new().name("news".into()).spawn(move || hub.follow(commits))?;
    runtime.spawn(api.hub.clone().spread_public_news());

    let (watcher, folder) = (api.clone(), Arc::<Path>::from(folder));
    runtime.spawn(async move {
        loop {
            sleep(DISK_INTERVAL).await;
            let (api, folder) = (watcher.clone(), folder.clone());
            let _ = spawn_blocking(move || api.disk.look_at(&folder)).await;
        }
    });

    // A `join` that a crash or a 503 left unanswered is settled before the world forgets its id.
    let settler = api.clone();
    runtime.spawn(async move {
        loop {
            let _ = settler.write_tokens(|tokens, world| tokens.settle(world)).await;
            sleep(SETTLING_INTERVAL).await;
        }
    });

    let keeper = api.clone();
    runtime.spawn(async move {
        loop {
            let api = keeper.clone();
            let _ = spawn_blocking(move || {
                api.shared.index(&api.shard);
                // A fault has been logged, and the next round tries again.
                let _ = api.renown.catch_up(&api);
            })
            .await;
            let _ = timeout(CACHE_INTERVAL, keeper.renown.wanted()).await;
        }
    });
    Ok(())
}
