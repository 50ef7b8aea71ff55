//! `windlass crds`.

use std::sync::Arc;

use windlass_contract::Cloud;
use windlass_crds::dialect::Dialect;

use super::{Failure, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// Add Crossplane's ProviderConfig and Bucket, for a cluster without Crossplane's AWS provider
    #[arg(long)]
    upbound: bool,
}

pub fn print(arguments: &Arguments, clouds: &[Arc<dyn Cloud>]) -> Result<(), Failure> {
    let mut yaml = String::new();
    for cloud in clouds.iter().filter(|cloud| arguments.upbound || cloud.dialect() == Dialect::Windlass) {
        for crd in std::iter::once(cloud.config_crd()).chain(cloud.kinds().iter().map(|kind| kind.crd())) {
            yaml += "---\n";
            yaml += &serde_saphyr::to_string(&crd)?;
        }
    }
    output::print(&yaml)
}
