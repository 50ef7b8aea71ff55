//! The kinds that the engine watches.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Namespace;
use kube::api::{ApiResource, GroupVersionKind};
use windlass_contract::{AnyKind, Cloud};
use windlass_crds::CustomResourceDefinition;
use windlass_crds::dialect::Dialect;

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
    pub dialect: Dialect,
    pub role: Role,
}

impl Served {
    /// A name that no other kind has.
    pub fn name(&self) -> String {
        match self.dialect {
            Dialect::Windlass => self.resource.kind.clone(),
            Dialect::Crossplane => format!("{}.{}", self.resource.kind, self.resource.group),
        }
    }
}

pub struct Registry(Vec<Served>);

impl Registry {
    pub fn new(clouds: &[Arc<dyn Cloud>]) -> Self {
        let mut all = vec![Served {
            resource: ApiResource::erase::<Namespace>(&()),
            crd_name: None,
            dialect: Dialect::Windlass,
            role: Role::Namespace,
        }];
        for cloud in clouds {
            let (config, dialect) = (KindId(all.len()), cloud.dialect());
            all.push(served(stored_as(cloud.config_crd()), dialect, Role::Config(cloud.clone())));
            all.extend(
                cloud.kinds().into_iter().map(|kind| served(kind.resource(), dialect, Role::Managed { kind, config })),
            );
        }
        Self(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = (KindId, &Served)> {
        self.0.iter().enumerate().map(|(index, served)| (KindId(index), served))
    }

    /// The kinds that a reference can name.
    pub fn managed(&self) -> impl Iterator<Item = (KindId, &str)> {
        let native = self.iter().filter(|(_, served)| served.dialect == Dialect::Windlass);
        let managed = native.filter(|(_, served)| matches!(served.role, Role::Managed { .. }));
        managed.map(|(id, served)| (id, served.resource.kind.as_str()))
    }

    pub fn managed_kind(&self, kind: &str) -> Option<KindId> {
        self.managed().find(|(_, known)| *known == kind).map(|(id, _)| id)
    }

    /// Such as `Bucket web/site`.
    pub fn describe(&self, key: &Key) -> String {
        let separator = if key.namespace.is_empty() { "" } else { "/" };
        format!("{} {}{separator}{}", self[key.kind].name(), key.namespace, key.name)
    }
}

impl std::ops::Index<KindId> for Registry {
    type Output = Served;

    fn index(&self, id: KindId) -> &Served {
        &self.0[id.0]
    }
}

fn served(resource: ApiResource, dialect: Dialect, role: Role) -> Served {
    Served { crd_name: Some(format!("{}.{}", resource.plural, resource.group)), resource, dialect, role }
}

fn stored_as(crd: CustomResourceDefinition) -> ApiResource {
    let version = crd.spec.versions.iter().find(|version| version.storage).map_or("", |version| &version.name);
    let kind = GroupVersionKind::gvk(&crd.spec.group, version, &crd.spec.names.kind);
    ApiResource::from_gvk_with_plural(&kind, &crd.spec.names.plural)
}
