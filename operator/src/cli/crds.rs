//! `windlass crds`.

use std::sync::Arc;

use windlass_contract::Cloud;

use super::{Failure, output};

pub fn print(clouds: &[Arc<dyn Cloud>]) -> Result<(), Failure> {
    let mut yaml = String::new();
    for cloud in clouds {
        for crd in std::iter::once(cloud.config_crd()).chain(cloud.kinds().iter().map(|kind| kind.crd())) {
            yaml += "---\n";
            yaml += &serde_saphyr::to_string(&crd)?;
        }
    }
    output::print(&yaml)
}
