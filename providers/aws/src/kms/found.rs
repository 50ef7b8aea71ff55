//! A key's description and its tags.

use aws_sdk_kms::types::{KeyManagerType, KeyMetadata, KeyState};
use windlass_contract::Reason;

use super::ids::{self, kms};
use super::model::Key;
use crate::clients::Clients;
use crate::resource::prelude::*;

/// What it takes to tell whose a key is.
pub struct Found {
    pub metadata: KeyMetadata,
    pub tags: Tags,
}

impl Found {
    /// A primary key waits in a state of its own until its replicas are gone.
    pub fn is_scheduled_for_deletion(&self) -> bool {
        matches!(self.metadata.key_state, Some(KeyState::PendingDeletion | KeyState::PendingReplicaDeletion))
    }
}

pub async fn by_id(aws: &Clients, id: &str) -> Answer<Option<Found>> {
    let Some(metadata) = ids::describe(aws, id).await? else { return Ok(None) };
    if metadata.key_manager == Some(KeyManagerType::Aws) {
        let message = format!("AWS manages the key {id}, so no object can. Name it by its alias where it is used");
        return Err(Error::terminal(Reason::InvalidName, message).into());
    }
    Ok(Some(Found { tags: tags(aws, id).await.map_err(Key::stale_if_missing)?, metadata }))
}

pub async fn tags(aws: &Clients, key: &str) -> Answer<Tags> {
    let request = kms(aws).list_resource_tags().key_id(key).limit(50);
    let listed = pages!(aws, "kms:ListResourceTags", request, set_marker <- next_marker, tags)?;
    Ok(listed.into_iter().map(|tag| (tag.tag_key, tag.tag_value)).collect())
}
