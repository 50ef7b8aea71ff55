//! Fetches what a spec refers to. What is missing is reported, and holds up only what needs it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;
use windlass_contract::{Error, Need, Target, short_hash};

use super::{Link, Pass};
use crate::engine::health::{ARRIVAL, Phase};
use crate::engine::object::{Key, Object};

/// The slowest resources take most of an hour to become Ready.
const READINESS: Duration = Duration::from_secs(3600);

impl Pass<'_> {
    pub(super) async fn resolve(&mut self, link: &mut Link) {
        for need in link.declaration.needs().into_iter().collect::<BTreeSet<_>>() {
            let resolved = &mut link.context.resolved;
            let (met, in_cycle) = match &need {
                Need::Secret { name, key } => {
                    let value = self.engine.secrets.value(&self.object.key.namespace, name, key).await;
                    (value.map(|value| drop(resolved.secrets.insert(need.clone(), value))), false)
                }
                Need::Object { kind, name } => {
                    let (target, in_cycle) = self.target(kind, name);
                    (target.map(|target| drop(resolved.objects.insert(need.clone(), target))), in_cycle)
                }
            };
            if let Err(error) = met {
                // Resources that refer to each other are made first and linked afterwards.
                link.held_back |= !in_cycle;
                link.unmet.insert(need.to_string());
                self.problems.push(Phase::Resolve.problem(error));
            }
        }

        let resolved = &link.context.resolved;
        let targets = resolved.objects.values().map(|target| &target.external_name).collect_vec();
        let secrets = resolved.secrets.values().map(|secret| secret.fingerprint(self.object.uid())).collect_vec();
        let desired = json!([self.object.spec["forProvider"], targets, secrets, link.context.tag_policy.defaults]);
        link.digest = short_hash(&[&desired.to_string()], 16);
        self.memory.ledger.working_towards(&link.digest);
    }

    /// What stands in the way of a create among the objects in `dependsOn`.
    pub(super) fn unready_dependencies(&self) -> Vec<Error> {
        let unready = self.envelope.depends_on.iter().flatten().filter_map(|on| {
            let object = match self.referenced(&on.kind, &on.name) {
                Ok(object) if object.ready().0 => return None,
                Ok(object) => object,
                Err(error) => return Some(error.about("spec.dependsOn")),
            };
            Some(match self.cycle_through(&object.key) {
                Some(cycle) => Error::terminal(
                    "DependencyCycle",
                    format!("spec.dependsOn makes a cycle: {cycle}. Remove one of these links"),
                ),
                None => not_ready(&on.kind, &on.name),
            })
        });
        unready.collect()
    }

    /// A referenced resource, and whether it refers back to this one.
    fn target(&self, kind: &str, name: &str) -> (Result<Target, Error>, bool) {
        let object = match self.referenced(kind, name) {
            Ok(object) => object,
            Err(error) => return (Err(error), false),
        };
        let in_cycle = self.cycle_through(&object.key).is_some();
        // Its first settings, such as a policy that lets logs in, may be what this object relies on.
        let usable = object.status["atProvider"].is_object() && (in_cycle || object.ready().1 != "Creating");
        let target = match object.status["externalName"].as_str() {
            Some(external_name) if usable => {
                Ok(Target { external_name: external_name.into(), at_provider: object.status["atProvider"].clone() })
            }
            _ => Err(not_ready(kind, name)),
        };
        (target, in_cycle)
    }

    fn referenced(&self, kind: &str, name: &str) -> Result<Arc<Object>, Error> {
        let (registry, namespace) = (&self.engine.registry, &self.object.key.namespace);
        let key = registry.reference(kind, namespace, name).ok_or_else(|| {
            let known = registry.managed().map(|(_, known)| known).join(", ");
            Error::terminal("InvalidSpec", format!("{kind} is not a kind of managed resource. Use one of {known}"))
        })?;
        self.engine.store.get(&key).ok_or_else(|| {
            let message =
                format!("{kind} {name} does not exist in namespace {namespace}. Create it, or correct the reference");
            Error::waiting("ReferenceNotFound", ARRIVAL, message)
        })
    }

    fn cycle_through(&self, used: &Key) -> Option<String> {
        let back = self.engine.store.path(used, &self.object.key)?;
        Some([&self.object.key].into_iter().chain(&back).map(|key| self.engine.registry.describe(key)).join(" -> "))
    }
}

fn not_ready(kind: &str, name: &str) -> Error {
    Error::waiting(
        "ReferenceNotReady",
        READINESS,
        format!("waiting for {kind} {name} to be Ready; its own conditions say why it is not"),
    )
}
