//! The kinds that the engine watches.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Namespace;
use kube::api::{ApiResource, GroupVersionKind};
use windlass_contract::{AnyKind, Cloud};
use windlass_crds::CustomResourceDefinition;

use super::object::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindId(usize);

impl KindId {
    pub const NAMESPACE: Self = Self(0);
}

pub enum Role {
    Managed {
        kind: Arc<dyn AnyKind>,
        config: KindId,
    },
    Config(Arc<dyn Cloud>),
    /// Watched for its labels, which a ProviderConfig may select on.
    Namespace,
}

pub struct Served {
    pub resource: ApiResource,
    pub crd_name: Option<String>,
    pub role: Role,
}

pub struct Registry(Vec<Served>);

impl Registry {
    pub fn new(clouds: &[Arc<dyn Cloud>]) -> Self {
        let mut all =
            vec![Served { resource: ApiResource::erase::<Namespace>(&()), crd_name: None, role: Role::Namespace }];
        for cloud in clouds {
            let config = KindId(all.len());
            all.push(served(cloud.config_crd(), Role::Config(cloud.clone())));
            all.extend(cloud.kinds().into_iter().map(|kind| served(kind.crd(), Role::Managed { kind, config })));
        }
        Self(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = (KindId, &Served)> {
        self.0.iter().enumerate().map(|(index, served)| (KindId(index), served))
    }

    pub fn managed(&self) -> impl Iterator<Item = (KindId, &str)> {
        let managed = self.iter().filter(|(_, served)| matches!(served.role, Role::Managed { .. }));
        managed.map(|(id, served)| (id, served.resource.kind.as_str()))
    }

    /// The managed object that a reference from `namespace` names, if the kind is known.
    pub fn reference(&self, kind: &str, namespace: &str, name: &str) -> Option<Key> {
        self.managed().find(|(_, known)| *known == kind).map(|(id, _)| Key::new(id, namespace, name))
    }

    /// Such as `Bucket web/site`.
    pub fn describe(&self, key: &Key) -> String {
        let separator = if key.namespace.is_empty() { "" } else { "/" };
        format!("{} {}{separator}{}", self[key.kind].resource.kind, key.namespace, key.name)
    }
}

impl std::ops::Index<KindId> for Registry {
    type Output = Served;

    fn index(&self, id: KindId) -> &Served {
        &self.0[id.0]
    }
}

fn served(crd: CustomResourceDefinition, role: Role) -> Served {
    let version = crd.spec.versions.iter().find(|version| version.storage).map_or("", |version| &version.name);
    let kind = GroupVersionKind::gvk(&crd.spec.group, version, &crd.spec.names.kind);
    Served {
        resource: ApiResource::from_gvk_with_plural(&kind, &crd.spec.names.plural),
        crd_name: crd.metadata.name,
        role,
    }
}
