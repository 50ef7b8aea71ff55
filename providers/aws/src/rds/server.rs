//! What a DBInstance and a cluster's instance have in common.

use aws_sdk_rds::types::DbInstance;
use itertools::Itertools;
use windlass_contract::references::is_unresolved;
use windlass_crds::aws::rds::{Database, Server};

use super::{NO_INSTANCE, client, filter};
use crate::clients::Clients;
use crate::kms;
use crate::resource::prelude::*;

pub const PUBLIC: &str = "gives the database a public address";
pub const INSIGHTS_KEY: &str = "performanceInsightsKmsKeyId";

pub async fn named(aws: &Clients, name: &str) -> Answer<Option<DbInstance>> {
    let request = client(aws).describe_db_instances().db_instance_identifier(name);
    let reply = call!(aws, "rds:DescribeDBInstances", request).none_on(&NO_INSTANCE)?;
    Ok(reply.and_then(|reply| reply.db_instances?.pop()))
}

pub async fn with_id(aws: &Clients, resource_id: &str) -> Answer<Option<DbInstance>> {
    let listed = list(aws, Some(("dbi-resource-id", resource_id))).await?;
    Ok(listed.into_iter().find(|instance| instance.dbi_resource_id() == Some(resource_id)))
}

/// `only` is the name and the value of a filter.
pub async fn list(aws: &Clients, only: Option<(&str, &str)>) -> Answer<Vec<DbInstance>> {
    let filters = only.map(|(name, value)| vec![filter(name, [value.to_owned()])]);
    let request = client(aws).describe_db_instances().set_filters(filters);
    pages!(aws, "rds:DescribeDBInstances", request, set_marker <- marker, db_instances)
}

pub fn observed(instance: &DbInstance) -> Server {
    let has_insights = instance.performance_insights_enabled == Some(true);
    let monitoring_interval = instance.monitoring_interval.unwrap_or_default();
    Server {
        instance_class: instance.db_instance_class.clone().unwrap_or_default(),
        availability_zone: instance.availability_zone.clone(),
        publicly_accessible: instance.publicly_accessible.or(Some(false)),
        auto_minor_version_upgrade: instance.auto_minor_version_upgrade,
        ca_certificate_identifier: instance.ca_certificate_identifier.clone(),
        monitoring_interval: Some(monitoring_interval),
        monitoring_role_arn: instance.monitoring_role_arn.clone().filter(|_| monitoring_interval > 0),
        performance_insights_enabled: Some(has_insights),
        performance_insights_kms_key_id: instance.performance_insights_kms_key_id.clone().filter(|_| has_insights),
        performance_insights_retention_period: instance.performance_insights_retention_period.filter(|_| has_insights),
    }
}

pub fn parameter_group(instance: &DbInstance) -> Option<String> {
    instance.db_parameter_groups().first()?.db_parameter_group_name.clone()
}

pub fn needs_reboot(instance: &DbInstance) -> bool {
    instance.db_parameter_groups().iter().any(|group| group.parameter_apply_status() == Some("pending-reboot"))
}

/// RDS reports a key as its ARN. If that is the declared key, this gives it the declared spelling.
/// An alias that cannot be looked up counts as that key, since nothing shows that it is another.
pub async fn respell_key(aws: &Clients, declared: &Option<String>, present: &mut Option<String>) -> Answer<()> {
    let Some((id, arn)) = declared.as_ref().zip(present.as_ref()).filter(|(id, _)| !is_unresolved(id)) else {
        return Ok(());
    };
    let is_same = kms::is_same_key(id, arn)
        || (id.contains("alias/")
            && kms::resolve_arn(aws, id).await?.is_none_or(|found| kms::is_same_key(&found, arn)));
    if is_same {
        present.clone_from(declared);
    }
    Ok(())
}

/// Leaves out the details of a feature that is off, which RDS would refuse or not report.
pub fn complete(want: &mut Server, have: &Server) {
    if want.monitoring_interval.or(have.monitoring_interval).unwrap_or_default() == 0 {
        want.monitoring_role_arn = None;
    }
    if want.performance_insights_enabled.or(have.performance_insights_enabled) != Some(true) {
        (want.performance_insights_kms_key_id, want.performance_insights_retention_period) = (None, None);
    }
}

/// Adds to the changed fields those that RDS takes only together with them.
pub fn add_companions(changed: &mut Server, want: &Server, have: &Server) {
    if changed.monitoring_interval.is_some() || changed.monitoring_role_arn.is_some() {
        changed.monitoring_interval = want.monitoring_interval.or(have.monitoring_interval);
        let role = want.monitoring_role_arn.clone().or(have.monitoring_role_arn.clone());
        changed.monitoring_role_arn = role.filter(|_| changed.monitoring_interval > Some(0));
    }
    if changed.performance_insights_retention_period.is_some() {
        changed.performance_insights_enabled.get_or_insert(true);
    }
}

/// Left out, RDS gives an instance in the default VPC a public address.
pub fn initial(want: &Server) -> Server {
    Server { publicly_accessible: want.publicly_accessible.or(Some(false)), ..want.clone() }
}

/// A key stays in use when its field leaves the spec. As a fact, it still holds up its Key's deletion.
pub fn other_keys<'a>(database: &Database, servers: impl IntoIterator<Item = &'a Server>) -> Option<Vec<String>> {
    let of_insights = servers.into_iter().filter_map(|server| server.performance_insights_kms_key_id.clone());
    let keys = of_insights.chain(database.master_user_secret_kms_key_id.clone()).sorted().dedup().collect_vec();
    Some(keys).filter(|keys| !keys.is_empty())
}
