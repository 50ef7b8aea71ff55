//! `spec.valuesFrom` has the order of a reference, and a value that is missing or refused changes nothing.

use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use kube::api::ApiResource;
use serde_json::{Value, json};
use windlass_contract::{Naming, short_hash};
use windlass_runtime::cluster::Write;

use crate::cloud::{NAMINGS, resource};
use crate::world::{OWNER, POLL, World, simulate};

fn config_maps() -> ApiResource {
    ApiResource::erase::<ConfigMap>(&())
}

/// The patch that fills each of the fields from the key of the same name.
fn from_settings(fields: &[&str]) -> Value {
    let entry = |to: &&str| json!({"to": to, "from": {"kind": "ConfigMap", "name": "settings", "key": to}});
    let unset: Value = fields.iter().map(|field| (field.to_string(), Value::Null)).collect();
    json!({"spec": {"valuesFrom": fields.iter().map(entry).collect::<Vec<_>>(), "forProvider": unset}})
}

fn size_of(name: &str, namespace: Option<&str>) -> Value {
    let from = json!({"kind": "Disk", "name": name, "namespace": namespace, "field": "size"});
    json!({"spec": {"valuesFrom": [{"to": "size", "from": from}], "forProvider": {"size": null}}})
}

async fn set(world: &World, data: Value) {
    world.write_in(&config_maps(), "web", "settings", Write::Merge(json!({"data": data}))).await;
}

async fn until_it_says(world: &mut World, words: &str) {
    world.until(words, |world| world.object()["status"]["problems"].to_string().contains(words)).await;
}

fn size(world: &World) -> Option<String> {
    world.account().disks().into_iter().find(|disk| disk.owner.as_deref() == Some(OWNER)).map(|disk| disk.size)
}

#[test]
fn a_source_is_created_first_followed_and_deleted_last() {
    for naming in NAMINGS {
        simulate((), 0, naming, async |world| {
            world.apply_as("Disk", "data", size_of("model", None)).await;
            until_it_says(world, "Disk model does not exist").await;
            assert_eq!(world.account().created, 0);

            world.apply_as("Disk", "model", json!({"spec": {"forProvider": {"size": "7"}}})).await;
            world.until("filled", |world| world.is_settled() && size(world).unwrap() == "7").await;
            world.write("Disk", "model", Write::Merge(json!({"spec": {"forProvider": {"size": "8"}}}))).await;
            world.until("followed", |world| world.is_settled() && size(world).unwrap() == "8").await;
            assert_eq!(world.object()["status"]["record"]["uses"], json!(["Disk/model"]));
            assert!(world.object()["status"]["lastRepair"].is_null(), "a new value is an edit, and not drift");

            world.write("Disk", "model", Write::Delete(Default::default())).await;
            world.pass(3 * POLL).await;
            assert_eq!(world.account().disks().len(), 2);
            world.delete().await;
            world.until("both gone", |world| world.is_gone() && world.get("Disk", "model").is_null()).await;
            assert_eq!(world.account().disks(), []);
        });
    }
}

#[test]
fn a_cycle_is_named_and_another_namespace_needs_a_share() {
    simulate((), 0, Naming::Given, async |world| {
        world.apply_as("Disk", "data", size_of("model", None)).await;
        world.apply_as("Disk", "model", size_of("data", None)).await;
        until_it_says(world, "Disk web/data -> Disk web/model -> Disk web/data").await;

        world.create(&ApiResource::erase::<Namespace>(&()), "", "base", json!({})).await;
        world
            .create(
                &resource("Disk"),
                "base",
                "shared",
                json!({"spec": {"forProvider": {"size": "4"}, "providerConfigRef": {"name": "default"}}}),
            )
            .await;
        world.edit(size_of("shared", Some("base"))).await;
        world.pass(3 * POLL).await;
        assert_eq!((size(world), &world.object()["status"]["reason"]), (None, &json!("NotShared")));
        let share = json!({"spec": {"shareWith": [{"namespaces": {}}]}});
        world.write_in(&resource("Disk"), "base", "shared", Write::Merge(share)).await;
        world.until("shared", |world| size(world).as_deref() == Some("4")).await;
    });
}

#[test]
fn a_value_that_is_missing_empty_or_refused_holds_its_own_field_and_no_other() {
    for (bad, words) in [
        (json!({"count": null}), "has no key count"),
        (json!({"count": " "}), "is empty"),
        (json!({"count": "many"}), "is not a number"),
        (json!({"count": "0"}), "Give at least 1"),
        (json!({"pool": "other"}), "pool cannot be changed"),
    ] {
        simulate(&bad, 0, Naming::Given, async |world| {
            let data = json!({"size": "2", "count": "1", "pool": "first"});
            world.create(&config_maps(), "web", "settings", json!({"data": data})).await;
            world.apply_as("Disk", "data", from_settings(&["size", "count", "pool"])).await;
            world.converge("2").await;
            let stored = world.object()["status"]["valuesFrom"].clone();
            assert_eq!(stored, json!({"size": "\"2\"", "count": "1", "pool": "\"first\""}));

            set(world, bad.clone()).await;
            until_it_says(world, words).await;
            world.account().change(|disks| disks[0].size = "5".into());
            world.until("repaired", |world| size(world).unwrap() == "2").await;

            set(world, json!({"size": null})).await;
            until_it_says(world, "has no key size").await;
            world.account().change(|disks| disks[0].size = "5".into());
            world.start();
            world.pass(3 * POLL).await;
            assert_eq!((size(world).unwrap(), &world.object()["status"]["valuesFrom"]), ("5".into(), &stored));

            world.write_in(&config_maps(), "web", "settings", Write::Delete(Default::default())).await;
            world.delete().await;
            world.until("gone", World::is_gone).await;
            assert_eq!(world.account().disks(), []);
        });
    }
}

#[test]
fn nothing_is_written_while_an_entry_has_never_had_a_value() {
    simulate((), 0, Naming::Given, async |world| {
        world.apply().await;
        world.converge("1").await;
        let written = json!([{"size": "1"}, [], {}]).to_string();
        let digest = short_hash(&[&written], 12) + &short_hash(&[r#"{"size":"1"}"#], 12);
        assert_eq!(world.object()["status"]["record"]["digest"], digest, "every release has to compute this digest");

        let writes = world.account().writes.len();
        let mut patch = from_settings(&["count"]);
        patch["spec"]["forProvider"]["size"] = json!("2");
        world.edit(patch).await;
        until_it_says(world, "ConfigMap web/settings does not exist").await;
        world.pass(3 * POLL).await;
        assert_eq!(world.account().writes.len(), writes);
        world.create(&config_maps(), "web", "settings", json!({"data": {"count": "3"}})).await;
        world.converge("2").await;
    });
}

#[test]
fn a_vanished_resource_is_created_with_the_new_value_of_a_fixed_field() {
    simulate((), 0, Naming::Assigned, async |world| {
        world.create(&config_maps(), "web", "settings", json!({"data": {"pool": "first"}})).await;
        world.apply_as("Disk", "data", from_settings(&["pool"])).await;
        world.converge("1").await;
        set(world, json!({"pool": "second"})).await;
        until_it_says(world, "pool cannot be changed").await;
        world.account().change(Vec::clear);
        world.converge("1").await;
        assert_eq!(world.object()["status"]["valuesFrom"]["pool"], "\"second\"");
    });
}

#[test]
fn an_object_without_its_status_still_finds_the_resource_to_delete() {
    simulate((), 0, Naming::Derived, async |world| {
        world.create(&config_maps(), "web", "settings", json!({"data": {"count": "2"}})).await;
        world.apply_as("Disk", "data", from_settings(&["count"])).await;
        world.converge("1").await;
        world.write("Disk", "data", Write::ReplaceStatus { version: None, status: json!({}) }).await;
        world.delete().await;
        world.start();
        world.until("gone", World::is_gone).await;
        assert_eq!(world.account().disks(), []);
    });
}
