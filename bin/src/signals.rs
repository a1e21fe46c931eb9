//! Stopping cleanly on Ctrl-C, on SIGTERM, and when the terminal closes.

use std::io;

/// Calls `stop`, on another thread, at the first SIGINT, SIGTERM or SIGHUP. A second ends the
/// process at once, which is as safe as any crash, unless it is SIGHUP: a terminal may send two.
#[cfg(unix)]
pub(crate) fn on_stop(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let stopping = [SIGINT, SIGTERM].into_iter().chain(is_heeded(SIGHUP).then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(stopping)?;
    let watch = move || {
        let mut signals = signals.forever();
        signals.next();
        stop();
        signals
            .find(|signal| *signal != SIGHUP)
            .map(signal_hook::low_level::emulate_default_handler)
    };
    std::thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
}

/// Whether the process is known not to have been told to ignore `signal`, as `nohup` tells it.
#[cfg(unix)]
fn is_heeded(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|mask| mask & (1 << (signal - 1)) == 0)
}

/// Elsewhere the process simply ends, which loses nothing that was answered.
#[cfg(not(unix))]
pub(crate) fn on_stop(_: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}

/// Makes a write past the limit on file size fail as a full disk does, and not kill the process.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}
