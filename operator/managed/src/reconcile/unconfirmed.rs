//! Asks a person whether an object has a resource, when the cloud cannot tell. Guessing would leak it or duplicate it.

use windlass_contract::{Context, Goal, Naming, short_hash};
use windlass_crds::envelope::annotation::{CONFIRM_ABSENT, EXTERNAL_NAME};

use super::state::{Inputs, Reconcile};

/// The message for the object's status. Returns `None` if an annotation has answered that there is no resource.
///
/// The answer is a code for this object and this create, so one that stays in Git confirms nothing later.
pub fn question(inputs: &Inputs, reconcile: &Reconcile, context: &Context, cause: &str) -> Option<String> {
    let (object, record) = (&reconcile.object, reconcile.status.record.as_ref());
    let sent = record.and_then(|record| record.create_requested_at.as_ref()).map(|time| time.0.as_second());
    // The letter keeps YAML from reading the code as a number.
    let code = format!("k{}", short_hash(&[object.uid(), &sent.unwrap_or_default().to_string()], 8));
    if object.annotation(CONFIRM_ABSENT).map(str::trim) == Some(&code) {
        return None;
    }
    let if_found = match (context.goal, inputs.naming) {
        (Goal::Gone, _) => "delete it there, or set spec.deletionPolicy: Orphan to keep it".into(),
        (_, Naming::Assigned) => {
            format!("put its identifier in the annotation {EXTERNAL_NAME} and set spec.adoptionPolicy: IfUnowned")
        }
        _ => "delete it there, or set spec.adoptionPolicy: IfUnowned to take it over".into(),
    };
    let claimant = &context.claimant;
    let consent = match context.goal == Goal::Exist && !claimant.config_allows_adoption {
        true => format!(", with spec.allow.adoption: true on ProviderConfig {}", claimant.config_name),
        false => String::new(),
    };
    Some(format!(
        "{cause}. Look in the cloud. If this object has a resource, {if_found}{consent}. \
         If it has none, add the annotation {CONFIRM_ABSENT}: {code}"
    ))
}
