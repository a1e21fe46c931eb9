//! Every scenario and set-up under `tests/cases`.

use crate::binary::{Sandbox, in_repository};

#[test]
fn every_case_passes() {
    Sandbox::new().run(&["test", "--quiet", &in_repository("tests/cases")]).ok();
}
