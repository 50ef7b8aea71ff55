//! Sweeps and events for the engine: `sweep` makes the bulk calls, and `trail` reads the events.

use async_trait::async_trait;
use serde_json::Value;
use windlass_contract::change_feed::{Address, ChangeFeed, Message, ResourceIds, Sweep};
use windlass_contract::{Context, Result};

use crate::session::AwsSession;
use crate::{sweep, trail};

#[async_trait]
impl ChangeFeed for AwsSession {
    fn resource_ids(&self, context: &Context, declared: &Value, facts: &Value) -> ResourceIds {
        let arn = facts["arn"].as_str().filter(|arn| !sweep::sources(arn).is_empty());
        ResourceIds {
            address: arn.map(|arn| Address { region: context.region.clone(), id: arn.into(), is_generated: false }),
            handles: trail::handles::of_resource(context, declared, facts),
        }
    }

    async fn sweep(&self, addresses: &[Address]) -> Sweep {
        sweep::sweep(self, addresses).await
    }

    async fn receive(&self, queue_url: &str) -> Result<Vec<Message>> {
        trail::receive(self, queue_url).await
    }

    async fn acknowledge(&self, queue_url: &str, receipts: Vec<String>) -> Result<()> {
        trail::acknowledge(self, queue_url, receipts).await
    }
}
