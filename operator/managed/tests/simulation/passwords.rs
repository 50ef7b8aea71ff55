//! The cloud never shows a password again, so Windlass must not lose it or set another one unasked.

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use kube::api::ApiResource;
use serde_json::{Value, json};
use windlass_contract::{Naming, short_hash};
use windlass_runtime::cluster::Write;

use crate::faults::Fault;
use crate::life::at_every_request;
use crate::world::{POLL, World, is_settled, simulate};

const CONNECTION: &str = "connection";

fn secrets() -> ApiResource {
    ApiResource::erase::<Secret>(&())
}

fn stored() -> String {
    format!("disk-data-password-{}", short_hash(&["1", ""], 6))
}

fn password_in(world: &World, secret: &str) -> Option<String> {
    let secret: Secret = serde_json::from_value(world.read(&secrets(), secret)?).unwrap();
    String::from_utf8(secret.data?.remove("password")?.0).ok()
}

fn holding(password: &str) -> Value {
    json!({"data": {"password": ByteString(password.into())}})
}

fn generated() -> Value {
    json!({"spec": {"forProvider": {"hasPassword": true}, "writeConnectionSecretToRef": {"name": CONNECTION}}})
}

/// Returns the password.
async fn create(world: &mut World) -> String {
    world.apply_as("Disk", "data", generated()).await;
    world.converge("1").await;
    world.account().passwords.last().unwrap().clone()
}

async fn delete_secret(world: &World, name: &str) {
    world.write_in(&secrets(), "web", name, Write::Delete(Default::default())).await;
}

#[test]
fn a_crash_at_any_request_neither_loses_nor_resets_a_generated_password() {
    for lag in [0, 3] {
        at_every_request(Naming::Given, &Fault::CRASHES, lag, async |world| {
            let password = create(world).await;
            world.assert_idle().await;
            assert_eq!(world.account().passwords, [password.as_str()]);
            assert_eq!(password_in(world, CONNECTION).as_ref(), Some(&password));
            assert!(!world.object().to_string().contains(&password));

            world.delete().await;
            world.until("gone", World::is_gone).await;
            assert_eq!(password_in(world, &stored()), None);
        });
    }
}

#[test]
fn a_changed_password_is_sent_once_and_stays_when_its_reference_is_removed() {
    simulate((), 0, Naming::Given, async |world| {
        let first = create(world).await;
        world.create(&secrets(), "web", "mine", holding("second")).await;
        world.edit(json!({"spec": {"forProvider": {"passwordSecret": "mine"}}})).await;
        world.converge("1").await;
        world.write_in(&secrets(), "web", "mine", Write::Merge(holding("third"))).await;
        world.pass(2 * POLL).await;
        world.start();
        world.pass(2 * POLL).await;
        world.edit(json!({"spec": {"forProvider": {"passwordSecret": null}}})).await;
        world.converge("1").await;
        assert_eq!(world.account().passwords, [&first, "second", "third"]);
        assert_eq!(password_in(world, CONNECTION).unwrap(), "third");
    });
}

#[test]
fn each_of_the_two_secrets_is_restored_from_the_other() {
    simulate((), 0, Naming::Given, async |world| {
        let password = create(world).await;
        for secret in [&stored(), CONNECTION] {
            delete_secret(world, secret).await;
            world.until("restored", |world| password_in(world, secret).as_ref() == Some(&password)).await;
        }
        assert_eq!(world.account().passwords, [password]);
    });
}

#[test]
fn the_password_outlives_an_object_that_is_renamed_or_orphaned() {
    for policy in ["Delete", "Orphan"] {
        simulate(policy, 0, Naming::Given, async |world| {
            let password = create(world).await;
            world.edit(json!({"spec": {"deletionPolicy": policy}})).await;
            world.delete().await;
            delete_secret(world, CONNECTION).await;
            let mut renamed = generated();
            renamed["metadata"]["annotations"] = json!({"crossplane.io/external-name": "data"});
            renamed["spec"]["writeConnectionSecretToRef"]["name"] = json!("renamed");
            world.apply_as("Disk", "renamed", renamed).await;
            world.until("inherited", |world| world.is_gone() && is_settled(&world.get("Disk", "renamed"))).await;
            assert_eq!(password_in(world, "renamed").as_ref(), Some(&password));
            assert_eq!(world.account().passwords, [password]);
        });
    }
}

#[test]
fn a_users_secret_of_the_same_name_is_neither_used_nor_deleted() {
    simulate((), 0, Naming::Given, async |world| {
        world.create(&secrets(), "web", &stored(), holding("theirs")).await;
        world.apply_as("Disk", "data", generated()).await;
        world.until("refused", |world| world.object()["status"]["reason"] == "SecretNotOwned").await;
        world.delete().await;
        world.until("gone", World::is_gone).await;
        assert_eq!((world.account().created, password_in(world, &stored()).unwrap()), (0, "theirs".into()));
    });
}
