//! Reads the ConfigMaps that objects name.

use windlass_contract::references::unknown;
use windlass_contract::{Error, Reason};

use crate::cluster::SecretContent;
use crate::{ARRIVAL, Api};

impl Api {
    /// The current text of a ConfigMap's key. When the ConfigMap changes, whatever depends on it is woken.
    pub async fn config_map_value(&self, namespace: &str, name: &str, key: &str) -> Result<String, Error> {
        let map = format!("ConfigMap {namespace}/{name}");
        let missing = |message| Error::waiting(Reason::ReferenceNotFound, ARRIVAL, message);
        match self.cluster.config_map(namespace, name, &self.store).await {
            SecretContent::Hidden => Ok(unknown(format!("key {key} of ConfigMap {name}"))),
            SecretContent::Unread => Err(Error::retryable(Reason::KubernetesError, format!("{map} could not be read"))),
            SecretContent::Forbidden => {
                let message = format!("Windlass may not read {map}. Let it list and watch ConfigMaps there");
                Err(Error::terminal(Reason::Forbidden, message))
            }
            SecretContent::Absent => Err(missing(format!("{map} does not exist. Create it, with the key {key}"))),
            SecretContent::Data { data, .. } => match data.get(key) {
                Some(text) => Ok(String::from_utf8_lossy(&text.0).into()),
                None => Err(missing(format!("{map} has no key {key} in data. Add it, or name a key that it has"))),
            },
        }
    }
}
