//! Stopping cleanly on Ctrl-C and SIGTERM.

use std::io;

/// Calls `stop`, on another thread, at the first SIGINT or SIGTERM. A second ends the process at
/// once, which is as safe as any crash.
#[cfg(unix)]
pub(crate) fn on_stop(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        let mut signals = signals.forever();
        signals.next();
        stop();
        signals.next().map(signal_hook::low_level::emulate_default_handler)
    };
    std::thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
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
