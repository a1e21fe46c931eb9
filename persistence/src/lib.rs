//! A durable log of opaque records. It knows nothing of the game.
