//! The state and rules of a Holdfast world.
