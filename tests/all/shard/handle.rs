//! A shard on its own thread.

use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use holdfast::shard::{Downtime, Gap, Running, Unavailable};
use serde_json::json;

use super::rig::*;

fn spawn(rig: &Rig) -> Running {
    rig.start(None, Downtime::Pause).spawn().unwrap()
}

#[tokio::test]
async fn a_reply_follows_its_commit_and_its_publishing() {
    let rig = Rig::valley();
    let running = spawn(&rig);
    let (handle, mut commits) = (running.handle(), running.handle().subscribe());
    let seq = handle.send(order(grant(1))).await.unwrap().reply.seq().unwrap();
    assert_eq!((handle.live().world.seq(), rig.archive().last_seq()), (seq, seq));
    assert!(!commits.is_empty());
    assert_eq!(commits.recv().await.unwrap()[0].seq(), seq);

    // The write goes through, and the sync fails.
    rig.disk.fail_after(2);
    assert_eq!(handle.send(order(grant(2))).await.unwrap_err(), Unavailable::Stopped);
    assert_eq!(rig.disk.failed_at(), Some(holdfast_persistence::Step::SyncFile));
    assert_eq!(commits.recv().await.unwrap_err(), Gap::Stopped);
    assert_eq!(handle.live().world.seq(), seq);
    assert!(running.join().unwrap_err().to_string().contains(&format!("records 1 to {seq}")));
}

#[tokio::test]
async fn the_time_shown_follows_the_clock_and_a_paused_world_steps() {
    let rig = Rig::valley();
    let running = spawn(&rig);
    let handle = running.handle();
    rig.clock.pass(Duration::from_secs(5));
    assert_eq!(handle.live().now, time("5s"));
    let orders = vec![order(json!({ "command": "pause" })), order(march())];
    let arrives = json!(handle.send_all(orders).await.unwrap()[1].reply)["arrives"].clone();
    assert_eq!(handle.step("10s".parse().ok()).await, Ok(time("15s")));
    assert_eq!(handle.step(None).await.unwrap().millis(), arrives);
    assert_eq!(value(&rig.folder(), "armies/first/province"), "Birch");
    assert!(handle.live().paused);
    handle.stop();
    running.join().unwrap();
}

#[test]
fn a_full_queue_is_an_error_and_a_stop_answers_what_was_queued() {
    /// Holds up the loop in its first commit, for as long as the test holds the lock.
    #[derive(Debug, Default)]
    struct Gate(std::sync::Mutex<()>);
    impl holdfast_persistence::Disk for Gate {
        fn before(&self, _: holdfast_persistence::Step) -> std::io::Result<()> {
            drop(self.0.lock());
            Ok(())
        }
    }

    let (rig, gate) = (Rig::valley(), std::sync::Arc::new(Gate::default()));
    let options = holdfast::shard::Options::on(rig.clock.clone(), gate.clone());
    let running = holdfast::shard::Shard::open(rig.folder(), options).unwrap().spawn().unwrap();
    let (handle, closed) = (running.handle(), gate.0.lock().unwrap());
    let poll =
        |id| pin!(handle.send(order(grant(id)))).poll(&mut Context::from_waker(Waker::noop()));
    let taken = (0..20_000).take_while(|&id| poll(id).is_pending()).count();
    // The queue holds 8,192, and the batch that is held up and the next each took at most 4,096.
    assert!((8192..=8192 + 2 * 4096).contains(&taken), "{taken}");
    handle.stop();
    drop(closed);
    running.join().unwrap();
    assert_eq!(value(&rig.folder(), "lords/alice/gold"), taken);
}
