//! From a declared and an observed bucket to the changes between them.

use aws_sdk_s3::types::LoggingEnabled;
use serde_json::json;
use windlass_contract::tags;
use windlass_contract::{Context, Difference, Effect, Error, Goal, Plan, Purpose, Reason, Result, diff};
use windlass_crds::aws::bucket::*;

use super::canonical::{self, Notification, unless_empty};
use super::observe::{DATE_ATTEMPTS, Observed, Reading, Settings};
use super::step::Step;
use crate::policy;
use crate::sdk::built;

const DEFAULT_OWNERSHIP: &str = "BucketOwnerEnforced";

pub fn plan(spec: &BucketParameters, context: &Context, observed: &Observed) -> Result<Plan<Step>> {
    let mut plan = Plan::default();
    let new_bucket;
    let (tags, settings) = match (context.goal, observed) {
        (Goal::Gone, Observed::Present(bucket)) if bucket.holds_objects && spec.force_destroy != Some(true) => {
            return Err(super::not_empty(&context.name));
        }
        (Goal::Gone, Observed::Present(_)) => return Ok(deletion(spec, context)),
        (Goal::Gone, _) => return Ok(plan),
        (Goal::Exist, Observed::Present(bucket)) => {
            if bucket.date_attempts > 0 {
                plan.notes.insert(DATE_ATTEMPTS.into(), bucket.date_attempts.to_string());
            }
            plan.notes.extend(bucket.settings.keys(context).into_notes());
            (bucket.tags.clone(), &bucket.settings)
        }
        (Goal::Exist, _) => {
            let (tags, object_lock) =
                (tags::desired(context, spec.tags.as_ref()), spec.object_lock_enabled == Some(true));
            let differences = diff::one("bucket", None, Some(&context.name));
            plan.push(Effect::Create, "bucket", differences, Step::Create { tags: tags.clone(), object_lock });
            plan.preview("arn", super::arn(context, &context.name));
            new_bucket = settings_of_new_bucket(object_lock);
            (tags, &new_bucket)
        }
    };
    plan.tags(context, "tags", spec.tags.as_ref(), &tags, |retag| Step::Tags(retag.result));

    let mut planner = Planner { spec, context, settings, plan };
    planner.access()?;
    planner.encryption();
    planner.ownership();
    // Replication needs versioning, so it starts after that is enabled and stops before that is suspended.
    if spec.versioning.as_deref() == Some("Suspended") {
        planner.replication();
        planner.versioning(&["replication"]);
    } else {
        planner.versioning(&[]);
        planner.replication();
    }
    planner.object_lock();
    planner.lifecycle();
    planner.cors();
    planner.website();
    planner.logging()?;
    planner.notifications();
    if context.purpose == Purpose::Preview {
        super::access::mark(&mut planner.plan, spec, context, settings);
    }
    Ok(planner.plan)
}

fn deletion(spec: &BucketParameters, context: &Context) -> Plan<Step> {
    let mut plan = Plan::default();
    if spec.force_destroy == Some(true) {
        plan.push(Effect::Delete, "objects", diff::one("objects", Some("every version"), None), Step::Empty);
        plan.warn("objects", "destroys all that the bucket holds");
    }
    plan.push(Effect::Delete, "bucket", diff::one("bucket", Some(&context.name), None), Step::Delete)
        .after(["objects"]);
    plan
}

pub(super) fn settings_of_new_bucket(object_lock: bool) -> Settings {
    fn read<T>(value: T) -> Reading<T> {
        Some(Ok(value))
    }
    let encryption = Encryption { sse_algorithm: "AES256".into(), kms_key_id: None, bucket_key_enabled: Some(false) };
    Settings {
        versioning: read(object_lock.then(|| "Enabled".into())),
        object_lock: read(object_lock.then(Default::default)),
        encryption: read((Some(encryption), None)),
        public_access_block: read(block([true; 4])),
        object_ownership: read(Some(DEFAULT_OWNERSHIP.into())),
        policy: read(None),
        lifecycle: read((vec![], None)),
        cors: read(vec![]),
        website: read(Website::default()),
        logging: read(None),
        replication: read(None),
        notifications: read(Notifications::default()),
    }
}

/// Block Public Access as flags. The first only gates new policies, and exposes nothing by itself.
fn flags(block: &PublicAccessBlock) -> [Option<bool>; 4] {
    [block.block_public_policy, block.block_public_acls, block.ignore_public_acls, block.restrict_public_buckets]
}

fn block(flags: [bool; 4]) -> PublicAccessBlock {
    let [block_public_policy, block_public_acls, ignore_public_acls, restrict_public_buckets] = flags.map(Some);
    PublicAccessBlock { block_public_acls, ignore_public_acls, block_public_policy, restrict_public_buckets }
}

/// A protection is planned from its declared value, never by `wanted`, so that removing the field keeps it.
struct Planner<'a> {
    spec: &'a BucketParameters,
    context: &'a Context,
    settings: &'a Settings,
    plan: Plan<Step>,
}

impl<'a> Planner<'a> {
    /// What the cloud holds for a field. One that could not be read is refused.
    fn actual<T>(&mut self, field: &str, reading: &'a Reading<T>) -> Option<&'a T> {
        reading.as_ref()?.as_ref().inspect_err(|error| self.plan.refuse(field, vec![], (*error).clone().at(field))).ok()
    }

    /// The observed and the wanted value of a field whose default is to be empty.
    fn both<T, Wanted: Clone + Default>(
        &mut self,
        field: &str,
        reading: &'a Reading<T>,
        declared: &Option<Wanted>,
    ) -> Option<(&'a T, Wanted)> {
        let wanted = self.plan.wanted(self.context, field, declared.clone(), Wanted::default())?;
        Some((self.actual(field, reading)?, wanted))
    }

    /// Tightens the block, then changes the policy, and only then loosens the block.
    fn access(&mut self) -> Result<()> {
        let policy = self.policy_change()?;
        let (mut loosening, mut tightens) =
            (None, self.settings.public_access_block.as_ref().is_some_and(Result::is_err));
        if let Some(declared) = &self.spec.public_access_block
            && let Some(actual) = self.actual("publicAccessBlock", &self.settings.public_access_block)
        {
            let now = flags(actual).map(|flag| flag == Some(true));
            let end: [bool; 4] = std::array::from_fn(|at| flags(declared)[at].unwrap_or(now[at]));
            tightens = end.iter().zip(now).any(|(end, now)| *end && !now);
            let held =
                |at: usize| at > 0 && now[at] && self.settings.policy.is_some() && !self.policy_is_right(&policy);
            let (middle, end) = (block(std::array::from_fn(|at| end[at] || held(at))), block(end));
            loosening = Some((diff::between("publicAccessBlock", &middle, &end), Step::PublicAccessBlock(end)));
            let differences = diff::between("publicAccessBlock", actual, &middle);
            self.plan.update("publicAccessBlock", differences, Step::PublicAccessBlock(middle));
        }
        if let Some((differences, step)) = policy {
            // A policy that only denies cannot expose anything, so it need not wait for the block.
            let mut desired = differences.iter().filter_map(|difference| difference.desired.as_ref());
            let grants = desired.any(|text| text.contains(r#""Effect":"Allow""#));
            let needs = (grants && tightens).then_some("publicAccessBlock");
            self.plan.update_after(needs.as_slice(), "policy", differences, step);
        }
        if let Some((differences, step)) = loosening {
            self.plan.update_after(&["publicAccessBlock", "policy"], "publicAccessBlock/loosen", differences, step);
        }
        Ok(())
    }

    fn policy_is_right(&self, change: &Option<(Vec<Difference>, Step)>) -> bool {
        change.is_none() && !self.plan.refusals.iter().any(|refusal| refusal.field == "policy")
    }

    fn policy_change(&mut self) -> Result<Option<(Vec<Difference>, Step)>> {
        let Some((actual, wanted)) = self.both("policy", &self.settings.policy, &self.spec.policy) else {
            return Ok(None);
        };
        let (text, desired) = canonical::declared_policy(&wanted, self.spec, self.context)?.unzip();
        let actual = actual.as_ref().map(|text| canonical::observed_policy(text, self.context));
        let [actual, desired] = [actual, desired].map(|policy| policy.map(|policy| policy.to_string()));
        if actual == desired {
            return Ok(None);
        }
        let differences = diff::between("policy", &actual, &desired);
        // An S3-compatible store has no accounts, and keeps a principal as it is written.
        if policy::is_account_id(&self.context.account)
            && let Err(error) = policy::refuse_rewritten_principals("policy", text.as_deref().unwrap_or_default())
        {
            self.plan.refuse("policy", differences, error);
            return Ok(None);
        }
        let is_unblocked = self.spec.public_access_block.as_ref().and_then(|it| it.block_public_policy) == Some(false);
        Ok(Some((differences, Step::Policy { text, is_unblocked })))
    }

    fn encryption(&mut self) -> Option<()> {
        let declared = self.spec.encryption.as_ref()?;
        let (actual, blocked) = self.actual("encryption", &self.settings.encryption)?;
        let kept = actual.clone().unwrap_or_default();
        let desired = Encryption {
            sse_algorithm: declared.sse_algorithm.clone(),
            kms_key_id: declared.kms_key_id.clone().or(kept.kms_key_id).filter(|_| declared.sse_algorithm != "AES256"),
            // S3 has no bucket keys for dual-layer encryption.
            bucket_key_enabled: declared
                .bucket_key_enabled
                .or(Some(kept.bucket_key_enabled == Some(true) && declared.sse_algorithm != "aws:kms:dsse")),
        };
        let differences = diff::between("encryption", actual, &Some(desired.clone()));
        self.plan.update("encryption", differences, Step::Encryption(desired, blocked.clone())).map(drop)
    }

    fn ownership(&mut self) -> Option<()> {
        let field = "objectOwnership";
        let desired =
            self.plan.wanted(self.context, field, self.spec.object_ownership.as_deref(), DEFAULT_OWNERSHIP)?;
        let declared = self.spec.object_ownership.is_some();
        let actual = match &self.settings.object_ownership {
            Some(Err(error)) if error.reason == Reason::NotSupported && !declared => return None,
            reading => self.actual(field, reading)?,
        };
        let differences = diff::between(field, &actual.as_deref(), &Some(desired));
        self.plan.update(field, differences, Step::Ownership(desired.into())).map(drop)
    }

    fn versioning(&mut self, needs: &[&str]) -> Option<()> {
        let locked = (self.spec.object_lock_enabled == Some(true)).then_some("Enabled");
        let desired = self.spec.versioning.as_deref().or(locked)?;
        let actual = self.actual("versioning", &self.settings.versioning)?;
        let differences = diff::between("versioning", &actual.as_deref(), &Some(desired));
        self.plan.update_after(needs, "versioning", differences, Step::Versioning(desired.into()));
        if actual.as_deref() == Some("Enabled") {
            self.plan.warn("versioning", "what is overwritten or deleted from then on is gone for good");
        }
        Some(())
    }

    fn object_lock(&mut self) -> Option<()> {
        let field = "objectLockEnabled";
        let actual = self.actual(field, &self.settings.object_lock)?;
        let enabled = self.spec.object_lock_enabled.unwrap_or(actual.is_some());
        let mut differences = diff::between(field, &actual.is_some(), &enabled);
        if !enabled && actual.is_some() {
            let problem =
                "the bucket has Object Lock, which S3 cannot turn off. Set the field to true, or leave it out";
            self.plan.refuse(field, differences, Error::invalid(field, problem));
            return None;
        }
        let (actual, hold) = actual.clone().unwrap_or_default();
        let desired = self.spec.object_lock_retention.clone().unwrap_or(actual.clone());
        differences.extend(diff::between("objectLockRetention", &actual, &desired));
        let is_final = self.settings.object_lock == Some(Ok(None)) || desired.mode.as_deref() == Some("COMPLIANCE");
        self.plan.update_after(&["versioning"], field, differences, Step::ObjectLock(desired, hold));
        if is_final {
            self.plan.warn(field, "cannot be undone");
        }
        Some(())
    }

    fn lifecycle(&mut self) -> Option<()> {
        let field = "lifecycleRules";
        let ((actual, minimum_size), wanted) =
            self.both(field, &self.settings.lifecycle, &self.spec.lifecycle_rules)?;
        let desired = canonical::lifecycle(&wanted);
        let actual = canonical::lifecycle(actual);
        let differences = diff::between(field, &actual, &desired);
        let expires = desired.values().filter(|rule| actual.get(&rule.id) != Some(rule)).any(|rule| {
            rule.status.as_deref() == Some("Enabled")
                && (rule.expiration.is_some() || rule.noncurrent_version_expiration.is_some())
        });
        // Without versioning, an expiry deletes for good what was meant to be kept as an old version.
        let needs =
            (!desired.is_empty() && self.spec.versioning.as_deref() != Some("Suspended")).then_some("versioning");
        let step = Step::Lifecycle(desired.into_values().collect(), minimum_size.clone());
        self.plan.update_after(needs.as_slice(), field, differences, step);
        if expires {
            self.plan.warn(field, "S3 will delete the objects that a rule expires");
        }
        Some(())
    }

    fn cors(&mut self) -> Option<()> {
        let (actual, wanted) = self.both("corsRules", &self.settings.cors, &self.spec.cors_rules)?;
        let differences = diff::between("corsRules", &canonical::cors(actual), &canonical::cors(&wanted));
        self.plan.update("corsRules", differences, Step::Cors(wanted)).map(drop)
    }

    fn website(&mut self) -> Option<()> {
        let (actual, mut desired) = self.both("website", &self.settings.website, &self.spec.website)?;
        if desired.index_document.is_some() {
            let error_document =
                self.plan.wanted(self.context, "website.errorDocument", desired.error_document.map(Some), None);
            desired.error_document = error_document.unwrap_or(actual.error_document.clone());
            let routing_rules = self.plan.wanted(self.context, "website.routingRules", desired.routing_rules, vec![]);
            desired.routing_rules = routing_rules.or(actual.routing_rules.clone());
        }
        let desired = canonical::website(desired);
        let differences = diff::between("website", &canonical::website(actual.clone()), &desired);
        self.plan.update("website", differences, Step::Website(unless_empty(Some(desired)))).map(drop)
    }

    fn logging(&mut self) -> Result<()> {
        let Some((actual, wanted)) = self.both("logging", &self.settings.logging, &self.spec.logging) else {
            return Ok(());
        };
        let stored = actual.as_ref();
        let prefix = self.plan.wanted(self.context, "logging.targetPrefix", wanted.target_prefix, String::new());
        let desired = wanted.target_bucket.map(|target| {
            LoggingEnabled::builder()
                .target_bucket(target)
                .target_prefix(prefix.or(stored.map(|logging| logging.target_prefix.clone())).unwrap_or_default())
                .set_target_grants(stored.and_then(|logging| logging.target_grants.clone()))
                .set_target_object_key_format(stored.and_then(|logging| logging.target_object_key_format.clone()))
                .build()
        });
        let desired = built(desired.transpose())?;
        let shown = |to: &LoggingEnabled| json!({"targetBucket": to.target_bucket, "targetPrefix": to.target_prefix});
        let differences = diff::between("logging", &stored.map(shown), &desired.as_ref().map(shown));
        self.plan.update("logging", differences, Step::Logging(desired));
        Ok(())
    }

    fn replication(&mut self) -> Option<()> {
        let field = "replication";
        let (stored, wanted) = self.both(field, &self.settings.replication, &self.spec.replication)?;
        let actual = &super::from_sdk::replication(stored.clone());
        let [actual, desired] = [actual, &wanted].map(|replication| canonical::replication(replication, self.context));
        let by_id = |replication: &Replication| {
            let rules: serde_json::Map<_, _> =
                replication.rules.iter().map(|rule| (rule.id.clone(), json!(rule))).collect();
            json!({"role": replication.role, "rules": rules})
        };
        let differences = diff::between(field, &by_id(&actual), &by_id(&desired));
        let needs: &[&str] = if desired.rules.is_empty() { &[] } else { &["versioning"] };
        match super::replication::configuration(&wanted, stored.as_ref(), self.context) {
            Ok(next) => self.plan.update_after(needs, field, differences, Step::Replication(next)),
            Err(error) if !differences.is_empty() => self.plan.refuse(field, differences, error),
            Err(_) => {}
        }
        Some(())
    }

    fn notifications(&mut self) -> Option<()> {
        let declared = self.spec.notifications.clone().unwrap_or_default();
        let actual = self.actual("notifications", &self.settings.notifications)?.clone();
        let field = "notifications.eventBridgeEnabled";
        let was_on = actual.event_bridge_enabled == Some(true);
        let on = self.plan.wanted(self.context, field, declared.event_bridge_enabled, false).unwrap_or(was_on);
        let mut differences = diff::between(field, &was_on, &on);
        let queues = (declared.queue_configurations, actual.queue_configurations);
        let topics = (declared.topic_configurations, actual.topic_configurations);
        let functions = (declared.lambda_function_configurations, actual.lambda_function_configurations);
        let desired = Notifications {
            event_bridge_enabled: Some(on),
            queue_configurations: self.destinations("queue", queues, &mut differences),
            topic_configurations: self.destinations("topic", topics, &mut differences),
            lambda_function_configurations: self.destinations("lambdaFunction", functions, &mut differences),
        };
        self.plan.update("notifications", differences, Step::Notifications(desired)).map(drop)
    }

    /// One list of destinations as it is to be written. S3 replaces all three, so an unmanaged one is sent back.
    fn destinations<T: Notification>(
        &mut self,
        type_: &str,
        (declared, actual): (Option<Vec<T>>, Option<Vec<T>>),
        differences: &mut Vec<Difference>,
    ) -> Option<Vec<T>> {
        let (field, actual) = (format!("notifications.{type_}Configurations"), actual.unwrap_or_default());
        let Some(wanted) = self.plan.wanted(self.context, &field, declared, vec![]) else {
            return Some(canonical::notifications(&actual, &actual));
        };
        let desired = canonical::notifications(&wanted, &wanted);
        differences.extend(diff::between(&field, &canonical::notifications(&actual, &wanted), &desired));
        Some(desired)
    }
}

#[cfg(test)]
mod tests;
