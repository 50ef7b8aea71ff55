//! Registers a cloud's kinds, and indexes their objects.

use std::sync::Arc;

use kube::api::{ApiResource, GroupVersionKind};
use windlass_contract::references::{self, ObjectSelector};
use windlass_contract::{AnyKind, Cloud, Naming};
use windlass_crds::dialect::Dialect;
use windlass_crds::envelope::annotation::ADOPT_FROM;
use windlass_crds::reference::Shape;
use windlass_runtime::{Dependency, Index, Key, KindId, Object, RegisteredKind, Registry, Role, Use};

use crate::values;

pub(crate) const MANAGED_CONTROLLER: &str = "managed";
pub(crate) const CONFIG_CONTROLLER: &str = "provider-config";

/// Used by every object whose resource always holds data, or has deletion protection.
pub(crate) const PROTECTED: Use = Use::Custom("protected", String::new());

/// Used by an object that asks for the resource with this owner tag, and does not know the resource's name yet.
pub(crate) fn adopters_of(mark: &str) -> Use {
    Use::Custom("adopt-from", mark.into())
}

/// Used by an object with a derived name whose record has this id.
pub(crate) fn recorders_of(id: &str) -> Use {
    Use::Custom("recorded-id", id.into())
}

/// Read by a reconcile that names a resource of this namespace by a literal id.
pub(crate) fn shares_in(namespace: &str) -> Use {
    Use::Custom("shares", namespace.into())
}

/// Used by the objects of a kind that have not derived their name in the cloud yet.
pub(crate) fn unnamed(registry: &Registry, kind: KindId) -> Use {
    Use::Custom("unnamed", registry.name(kind).into())
}

/// Registers a cloud's ProviderConfig and its kinds. Returns the kind of the ProviderConfig.
pub fn register_cloud(registry: &Registry, cloud: &Arc<dyn Cloud>) -> KindId {
    let spec = cloud.config_crd().spec;
    let version = spec.versions.iter().find(|version| version.storage).map_or("", |version| &version.name);
    let names = GroupVersionKind::gvk(&spec.group, version, &spec.names.kind);
    let config = registry.register(RegisteredKind {
        dialect: cloud.dialect(),
        role: Role::Config(cloud.clone()),
        controller: Some(CONFIG_CONTROLLER),
        has_conditions: true,
        indexer: index,
        ..RegisteredKind::custom(ApiResource::from_gvk_with_plural(&names, &spec.names.plural))
    });
    for kind in cloud.kinds() {
        register_kind(registry, config, kind);
    }
    if let Some(catalogue) = cloud.catalogue() {
        let dialect = cloud.dialect();
        registry.add_catalogue(catalogue, Box::new(move |kind| describe(dialect, config, kind)));
    }
    config
}

/// Registers one kind of managed resource, before or after start-up. `config` is the kind of its ProviderConfig.
pub fn register_kind(registry: &Registry, config: KindId, kind: Arc<dyn AnyKind>) -> KindId {
    registry.register(describe(registry[config].dialect, config, kind))
}

fn describe(dialect: Dialect, config: KindId, kind: Arc<dyn AnyKind>) -> RegisteredKind {
    let watched = RegisteredKind::custom(kind.descriptor().resource.clone());
    let (role, controller) = (Role::Managed { kind, config }, Some(MANAGED_CONTROLLER));
    RegisteredKind { dialect, role, controller, has_conditions: true, indexer: index, ..watched }
}

/// The behaviour of a kind of managed resource, and the kind of its ProviderConfig.
pub(crate) fn managed(registry: &Registry, id: KindId) -> Option<(&dyn AnyKind, KindId)> {
    let Role::Managed { kind, config } = &registry[id].role else { return None };
    Some((kind.as_ref(), *config))
}

fn index(registry: &Registry, object: &Object) -> Index {
    match &registry[object.key.kind].role {
        Role::Managed { kind, config } => index_managed(registry, kind.as_ref(), *config, object),
        Role::Config(cloud) => {
            let secret = cloud.config_facts(&object.spec).ok().and_then(|facts| facts.secret);
            let uses = secret.into_iter().map(|secret| Use::Secret { namespace: secret.namespace, name: secret.name });
            Index { uses: uses.collect(), lane: Some(object.key.clone()), ..Default::default() }
        }
        Role::Other => Index::default(),
    }
}

fn index_managed(registry: &Registry, kind: &dyn AnyKind, config: KindId, object: &Object) -> Index {
    let (namespace, record, mut dependencies) = (&object.key.namespace, &object.status["record"], Vec::new());
    let mut depend = |kind: &str, namespace, which, late, mention| {
        let dependency = |kind| Dependency { kind, namespace, which, late, mention };
        dependencies.extend(registry.managed_kind(kind).map(dependency));
    };
    for on in object.envelope().ok().and_then(|envelope| envelope.depends_on).unwrap_or_default() {
        depend(&on.kind, on.namespace, ObjectSelector::Name(on.name), false, false);
    }
    for (kind, rest) in record["uses"].as_array().into_iter().flatten().filter_map(|it| it.as_str()?.split_once('/')) {
        let (namespace, name) = rest.split_once('/').map_or((None, rest), |(there, name)| (Some(there.into()), name));
        depend(kind, namespace, ObjectSelector::Name(name.into()), true, true);
    }
    let (sources, keyed) = values::sources(kind, object);
    for (from, late) in sources {
        depend(&from.kind, from.namespace, ObjectSelector::Name(from.name), late, false);
    }
    let for_provider = references::fill(kind.descriptor().references, &values::declared(kind, object), |query| {
        let (late, mention) = (query.reference.late, query.reference.shape == Shape::Named);
        depend(query.source.kind, query.namespace.clone(), query.which.clone(), late, mention);
        None
    });
    let declaration = kind.parse(&for_provider).ok();

    let referenced = dependencies.iter().map(|dependency| {
        let (kind, namespace) = (dependency.kind, dependency.namespace(&object.key));
        match &dependency.which {
            ObjectSelector::Name(name) => Use::Object(Key::new(kind, namespace, name)),
            ObjectSelector::Labels { .. } => Use::Members { kind, namespace: namespace.into() },
        }
    });
    let secrets = declaration.iter().flat_map(|declaration| declaration.needs());
    let secrets = secrets.map(|need| Use::Secret { namespace: namespace.clone(), name: need.name });
    // The recorded ProviderConfig stays in use after an edit, because a deletion may need it.
    let configs = record["providerConfig"].as_str().into_iter().chain([object.config_name()]);
    let holds_data = declaration.as_ref().map_or(values::may_hide_data(object), |it| it.allows_deletion().is_some());
    let uses = (referenced.chain(secrets).chain(keyed))
        .chain(configs.map(|name| Use::Object(Key::new(config, "", name))))
        .chain([Use::Object(Key::new(KindId::NAMESPACE, "", namespace))])
        .chain(record["id"].as_str().filter(|_| kind.descriptor().naming == Naming::Derived).map(recorders_of))
        .chain(name_claim(registry, kind.descriptor().naming, object))
        .chain((holds_data || object.has_deletion_protection()).then_some(PROTECTED));
    Index { uses: uses.collect(), dependencies, lane: Some(Key::new(config, "", object.config_name())) }
}

/// How the object is found among those that may name the same resource.
fn name_claim(registry: &Registry, naming: Naming, object: &Object) -> Option<Use> {
    let kind = object.key.kind;
    match [object.apparent_name(naming), object.reported_name()].into_iter().find(|name| !name.is_empty()) {
        Some(name) => Some(Use::ExternalName { kind: registry[kind].short_name().to_owned(), name: name.into() }),
        None if naming == Naming::Derived => Some(unnamed(registry, kind)),
        None => object.annotation(ADOPT_FROM).map(|mark| adopters_of(mark.trim())),
    }
}
