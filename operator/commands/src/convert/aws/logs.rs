//! Log groups.

use super::common::{Converter, becomes};
use crate::convert::fields::Fields;

pub const KINDS: &[Converter] = &[becomes("cloudwatchlogs.Group", "LogGroup.logs", group)
    .late_init(&["logGroupClass=STANDARD", "deletionProtectionEnabled=false"])];

fn group(group: &mut Fields) {
    // Terraform has 0 for events that never expire.
    group.ignore_if("retentionInDays", "0");
    if group.take_flag("skipDestroy") == Some(true) {
        group.lose("skipDestroy", "Windlass has a policy for that. Set spec.deletionPolicy: Orphan in its place");
    }
}
