//! Tables of rows.

pub(crate) mod csv;
