//! Tests that use Holdfast from outside, as its users do.
