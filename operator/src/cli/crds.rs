//! `windlass crds`.

use std::io::{ErrorKind, Write};
use std::sync::Arc;

use windlass_contract::Cloud;

use super::Failure;

pub fn print(clouds: &[Arc<dyn Cloud>]) -> Result<(), Failure> {
    let mut yaml = String::new();
    for cloud in clouds {
        for crd in std::iter::once(cloud.config_crd()).chain(cloud.kinds().iter().map(|kind| kind.crd())) {
            yaml += "---\n";
            yaml += &serde_saphyr::to_string(&crd)?;
        }
    }
    match std::io::stdout().write_all(yaml.as_bytes()) {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
