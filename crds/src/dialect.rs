//! Whose conventions an API group follows.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

/// Marks a CRD of Crossplane's groups as Windlass's to serve.
pub const SERVED_LABEL: &str = "windlass.dev/served";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Windlass,
    /// Crossplane's own kinds. They adopt by name, and show their name and creation in annotations.
    Crossplane,
}

impl Dialect {
    /// Holds a managed resource until the cloud has let go of it.
    pub fn finalizer(self) -> &'static str {
        match self {
            Self::Windlass => "windlass.dev/managed",
            Self::Crossplane => "finalizer.managedresource.crossplane.io",
        }
    }

    /// Holds a ProviderConfig while any managed resource uses it.
    pub fn in_use_finalizer(self) -> &'static str {
        match self {
            Self::Windlass => "windlass.dev/in-use",
            Self::Crossplane => "in-use.crossplane.io",
        }
    }

    /// Whether the objects of an installed CRD are Windlass's. A Crossplane provider makes itself the owner of its CRDs.
    pub fn serves(self, crd: &ObjectMeta) -> bool {
        let labelled = crd.labels.iter().flatten().any(|(key, value)| key == SERVED_LABEL && value == "true");
        let mut owners = crd.owner_references.iter().flatten();
        self == Self::Windlass || (labelled && !owners.any(|owner| owner.api_version.starts_with("pkg.crossplane.io/")))
    }
}
