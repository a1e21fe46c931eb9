//! Where an engine reports what happens.

/// Receives the events of a battle as it is fought.
pub trait Recorder<E> {
    /// Takes one event. It comes as a closure so that [`Silent`] never builds it.
    fn record(&mut self, event: impl FnOnce() -> E);
}

/// The recorder that keeps nothing and costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl<E> Recorder<E> for Silent {
    #[inline(always)]
    fn record(&mut self, _event: impl FnOnce() -> E) {}
}

impl<E> Recorder<E> for Vec<E> {
    fn record(&mut self, event: impl FnOnce() -> E) {
        self.push(event());
    }
}
