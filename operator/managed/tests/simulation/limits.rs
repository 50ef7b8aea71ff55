//! A ProviderConfig's limits refuse what is new, and take nothing from what exists.

use k8s_openapi::api::core::v1::Namespace;
use kube::api::ApiResource;
use serde_json::{Value, json};
use windlass_contract::references::unknown;
use windlass_contract::{Effect, Naming};

use crate::cloud::Disk;
use crate::world::{POLL, World, is_settled, simulate};

async fn limit(world: &World, allow: Value) {
    world.edit_config("default", json!({"spec": {"allow": allow}})).await;
}

fn reason(world: &World, name: &str) -> Value {
    world.get("Disk", name)["status"]["reason"].clone()
}

fn named(name: &str) -> Value {
    json!({"metadata": {"annotations": {"crossplane.io/external-name": name}}})
}

#[test]
fn a_new_name_needs_the_prefix_of_its_own_namespace() {
    for naming in [Naming::Given, Naming::Derived] {
        simulate("prefix", 0, naming, async |world| {
            world.create(&ApiResource::erase::<Namespace>(&()), "", "web-eu", json!({})).await;
            limit(world, json!({"namePrefix": "$(namespace)-", "adoption": true})).await;
            let name = if naming == Naming::Given { "unowned" } else { "pool:unowned" };
            world
                .account()
                .change(|disks| disks.push(Disk { id: "old".into(), name: name.into(), ..Default::default() }));
            world.apply_as("Disk", "unowned", json!({"spec": {"adoptionPolicy": "IfUnowned"}})).await;
            for name in ["data", "web-eu-data"] {
                world.apply_as("Disk", name, json!({})).await;
            }
            world.apply_as("Disk", "web-annotated", named("other")).await;
            world.pass(POLL).await;
            for name in ["unowned", "data", "web-eu-data", "web-annotated"] {
                assert_eq!(reason(world, name), "NotAllowed", "{name}");
            }
            assert_eq!(world.account().writes, []);

            world.apply_as("Disk", "plain", named("web-europe")).await;
            world.until("ready", |world| is_settled(&world.get("Disk", "plain"))).await;
            world.delete().await;
            world.until("gone", World::is_gone).await;
        });
    }
}

#[test]
fn no_call_goes_to_a_region_that_is_not_allowed() {
    simulate("region", 0, Naming::Assigned, async |world| {
        limit(world, json!({"regions": ["north"]})).await;
        world.apply_as("Disk", "data", json!({"spec": {"forProvider": {"region": "south"}}})).await;
        world.pass(POLL * 2).await;
        assert_eq!((reason(world, "data"), &world.object()["status"]["account"]), (json!("NotAllowed"), &json!("1")));
        world.delete().await;
        world.until("gone", World::is_gone).await;
        assert_eq!(world.account().reads, 0);
    });
}

#[test]
fn a_resource_from_before_a_limit_is_edited_repaired_and_deleted() {
    simulate("later", 0, Naming::Given, async |world| {
        world.apply_as("Disk", "data", json!({"spec": {"forProvider": {"region": "south"}}})).await;
        world.converge("1").await;
        limit(world, json!({"regions": ["north"], "namePrefix": "$(namespace)-"})).await;
        world.edit(json!({"spec": {"forProvider": {"size": "2"}}})).await;
        world.converge("2").await;
        world.account().change(|disks| disks[0].size = "drifted".into());
        world.converge("2").await;
        assert_eq!(world.account().count(Effect::Delete), 0);
        world.delete().await;
        world.until("gone", World::is_gone).await;
        assert_eq!(world.account().disks(), []);
    });
}

#[test]
fn a_spec_cannot_pose_as_a_value_that_is_not_known_yet() {
    simulate("a placeholder", 0, Naming::Given, async |world| {
        world.apply_as("Disk", "data", json!({"spec": {"forProvider": {"size": unknown("size")}}})).await;
        world.until("refused", |world| reason(world, "data") == "InvalidSpec").await;
        assert_eq!(world.account().writes, []);
    });
}
