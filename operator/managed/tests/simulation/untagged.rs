//! A resource that cannot bear the owner tag belongs to the object whose record names it.

use k8s_openapi::api::core::v1::Namespace;
use kube::api::ApiResource;
use serde_json::{Value, json};
use windlass_contract::Naming;
use windlass_runtime::cluster::Write;

use crate::cloud::resource;
use crate::faults::Fault;
use crate::life::at_every_request;
use crate::world::{POLL, World, is_settled, simulate};

const NAMINGS: [Naming; 2] = [Naming::Derived, Naming::Assigned];

fn manifest(annotations: Value, adoption: &str) -> Value {
    let for_provider = json!({"size": "1", "untagged": true});
    let spec =
        json!({"forProvider": for_provider, "providerConfigRef": {"name": "default"}, "adoptionPolicy": adoption});
    json!({"metadata": {"annotations": annotations}, "spec": spec})
}

/// Creates the usual object, and returns the annotations by which another one names its disk.
async fn create(world: &mut World) -> Value {
    world.edit_config("default", json!({"spec": {"allow": {"adoption": true}}})).await;
    world.apply_as("Disk", "data", manifest(json!({}), "Never")).await;
    world.until("Ready", World::is_settled).await;
    json!({"crossplane.io/external-name": world.object()["status"]["externalName"]})
}

/// Replaces the usual object with one as a backup tool restores it: with its finalizer, and without its status.
async fn restore(world: &mut World) {
    world.edit(json!({"spec": {"deletionPolicy": "Orphan"}})).await;
    world.delete().await;
    world.until("gone", World::is_gone).await;
    let mut restored = manifest(json!({}), "Never");
    restored["metadata"]["finalizers"] = json!(["windlass.dev/managed"]);
    restored["spec"]["forProvider"]["restored"] = json!(true);
    world.apply_as("Disk", "data", restored).await;
    world.until("asked", |world| world.object()["status"]["reason"] == "Unconfirmed").await;
}

#[test]
fn a_slow_create_makes_one_resource_whatever_fails() {
    for naming in NAMINGS {
        at_every_request(naming, &Fault::CRASHES, 0, async |world| {
            create(world).await;
            world.delete().await;
            world.until("gone", World::is_gone).await;
            let account = world.account();
            assert_eq!((account.created, account.disks()), (1, vec![]));
        });
    }
}

#[test]
fn an_object_deleted_during_its_create_waits_and_deletes_the_result() {
    for naming in NAMINGS {
        simulate("deleted early", 0, naming, async |world| {
            world.apply_as("Disk", "data", manifest(json!({}), "Never")).await;
            world.until("sent", |world| world.object()["status"]["record"]["operation"].is_object()).await;
            world.delete().await;
            world.until("gone", World::is_gone).await;
            assert_eq!(world.account().disks(), []);
        });
    }
}

#[test]
fn a_renamed_object_inherits_the_resource() {
    for naming in NAMINGS {
        simulate("renamed", 0, naming, async |world| {
            let name = create(world).await;
            world.delete().await;
            world.apply_as("Disk", "new", manifest(name, "Never")).await;
            world.until("renamed", |world| world.is_gone() && is_settled(&world.get("Disk", "new"))).await;
            assert_eq!(world.account().disks().len(), 1);
            world.write("Disk", "new", Write::Delete(Default::default())).await;
            world.until("gone", |world| world.get("Disk", "new").is_null()).await;
            let account = world.account();
            assert_eq!((account.created, account.disks()), (1, vec![]));
        });
    }
}

#[test]
fn another_namespace_can_neither_adopt_nor_delete_the_resource() {
    for (naming, spelling) in [(Naming::Assigned, None), (Naming::Derived, None), (Naming::Derived, Some("DATA"))] {
        simulate(("another namespace", spelling), 0, naming, async |world| {
            let name = create(world).await;
            let name = spelling.map_or(name, |name| json!({"crossplane.io/external-name": name}));
            world.create(&ApiResource::erase::<Namespace>(&()), "", "shop", json!({})).await;
            world.create(&resource("Disk"), "shop", "data", manifest(name, "IfUnowned")).await;
            let theirs = |world: &World| world.read_in(&resource("Disk"), "shop", "data").unwrap_or_default();
            world.until("refused", |world| theirs(world)["status"]["reason"] == "OwnedByAnother").await;
            world.write_in(&resource("Disk"), "shop", "data", Write::Delete(Default::default())).await;
            world.until("gone", |world| theirs(world).is_null()).await;
            assert!(world.is_settled() && world.account().disks().len() == 1);
        });
    }
}

#[test]
fn an_object_without_its_record_asks_and_takes_either_answer() {
    simulate("it has one", 0, Naming::Assigned, async |world| {
        let name = create(world).await;
        restore(world).await;
        world.pass(POLL * 30).await;
        world.edit(manifest(name, "IfUnowned")).await;
        world.until("adopted", World::is_settled).await;
        assert_eq!(world.account().created, 1);
    });
    simulate("it has none", 0, Naming::Assigned, async |world| {
        create(world).await;
        restore(world).await;
        let answer = |code: &str| json!({"metadata": {"annotations": {"windlass.dev/confirm-absent": code}}});
        world.edit(answer("true")).await;
        world.pass(POLL * 30).await;
        assert_eq!(world.account().created, 1);
        let question = world.object()["status"]["problems"][0]["message"].as_str().unwrap().to_owned();
        world.edit(answer(question.rsplit(' ').next().unwrap())).await;
        world.until("created", World::is_settled).await;
        assert_eq!(world.account().created, 2);
    });
}
