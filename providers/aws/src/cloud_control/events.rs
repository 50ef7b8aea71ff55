//! How a generated kind's resource shows in sweeps and events.
//!
//! No descriptor says which parameter of a call names the resource, so every parameter that looks like a name counts.
//! These handles are apart from those of the hand-written kinds, which a mere mention must not wake.

use itertools::Itertools;
use serde_json::Value;
use windlass_contract::Context;
use windlass_contract::change_feed::{Address, ResourceIds};

use super::fields::spec_path;
use super::permissions;
use super::resource_type::{ResourceType, value_at};
use crate::api_call::ApiCall;
use crate::arn::Arn;
use crate::descriptor::Place;

const CLOUD_CONTROL: &str = "cloudcontrolapi";
/// EC2's newer calls have each item of a list under `content`.
const NAME_ENDINGS: [&str; 7] = ["arn", "content", "family", "id", "identifier", "name", "uuid"];
/// CloudTrail counts these as changes. They only put data into a resource, and there are many of them.
const DATA_CALLS: [&str; 5] =
    ["CompleteLayerUpload", "CreateLogStream", "InitiateLayerUpload", "PutImage", "UploadLayerPart"];

/// `facts` is `status.atProvider`.
pub fn resource_ids(type_: &ResourceType, context: &Context, facts: &Value) -> ResourceIds {
    let place = Place { account: &context.account, region: &context.region };
    let arn = facts["arn"].as_str().map(without_wildcard);
    // The other parts of an identifier name a parent, and a call about that is seldom about this child.
    let parts = type_.identifier.iter().zip(context.name.splitn(type_.identifier.len(), '|')).collect_vec();
    let is_own = |part: &String| type_.read_only.covers(part) || type_.name_property.as_ref() == Some(part);
    let has_own = parts.iter().any(|(part, _)| is_own(part));
    let names = parts.iter().filter(|(part, _)| !has_own || is_own(part)).map(|(_, value)| *value);
    let name = type_.name_property.as_ref().and_then(|name| value_at(facts, &spec_path(type_, name)).as_str());

    let service = arn.and_then(Arn::parse).map_or_else(|| permissions::service(type_), |arn| arn.service.into());
    let in_service = names.chain(name).chain(arn).map(|name| handle(place, &service, type_.is_global, name));
    let in_cloud_control = handle(place, type_.name, type_.is_global, &context.name);
    let swept = arn.filter(|_| type_.has_owner_tag());
    ResourceIds {
        address: swept.map(|arn| Address { region: context.region.clone(), id: arn.into(), is_generated: true }),
        handles: in_service.chain([in_cloud_control]).unique().collect(),
    }
}

pub fn handles_of_call(place: Place, call: &ApiCall) -> Vec<String> {
    if DATA_CALLS.contains(&call.operation) {
        return vec![];
    }
    let (scope, names) = match call.service {
        CLOUD_CONTROL => {
            let names = [&call.parameters, &call.response].map(|fields| fields.named(&["identifier"]));
            (call.parameters.first(&["typeName"]).unwrap_or_default(), names.concat())
        }
        source => {
            let service = if source == "monitoring" { "cloudwatch" } else { source };
            let is_name = |key: &str| {
                let key = key.to_lowercase();
                NAME_ENDINGS.iter().any(|ending| key.trim_end_matches('s').ends_with(ending))
            };
            let arns = call.arns(service).map(|arn| arn.to_string());
            (service.to_owned(), call.request.under(is_name).chain(arns).collect())
        }
    };
    names.iter().flat_map(|name| handles_of_name(place, &scope, name)).collect()
}

/// An event does not say whether its resource is global.
pub fn handles_of_name(place: Place, scope: &str, name: &str) -> [String; 2] {
    [false, true].map(|is_global| handle(place, scope, is_global, name))
}

/// Whether the identity in a CloudTrail record is that of a handler, which calls as the one who has sent the request.
pub fn is_handler(identity: &Value) -> bool {
    let invoker = identity["invokedBy"].as_str().and_then(|name| name.split('.').next());
    matches!(invoker, Some("cloudformation" | CLOUD_CONTROL))
}

/// `scope` is a service, or for a call to Cloud Control a type.
fn handle(place: Place, scope: &str, is_global: bool, name: &str) -> String {
    place.handle(&format!("awscc/{scope}"), is_global, without_wildcard(name))
}

/// A log group reports its ARN with an ending that the tagging API and most calls leave out.
fn without_wildcard(arn: &str) -> &str {
    arn.strip_suffix(":*").unwrap_or(arn)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const PLACE: Place = Place { account: "1", region: "eu-west-1" };
    const GROUP: &str = "arn:aws:logs:eu-west-1:1:log-group:/app";

    fn ids(type_name: &str, name: &str, facts: &Value) -> ResourceIds {
        let type_ = ResourceType::load(&format!("AWS::{type_name}")).unwrap();
        let region = if type_.is_global { "" } else { PLACE.region }.into();
        resource_ids(type_, &Context { account: "1".into(), region, name: name.into(), ..Default::default() }, facts)
    }

    fn wakes(ids: &ResourceIds, source: &str, operation: &str, request: Value) -> bool {
        let source = format!("{source}.amazonaws.com");
        let record = json!({"eventSource": source, "eventName": operation, "requestParameters": request});
        handles_of_call(PLACE, &ApiCall::new(&record)).iter().any(|handle| ids.handles.contains(handle))
    }

    #[test]
    fn a_call_to_the_service_or_to_cloud_control_wakes_what_it_names() {
        let group = ids("Logs::LogGroup", "/app", &json!({"arn": format!("{GROUP}:*")}));
        let request = |type_name| json!({"typeName": type_name, "identifier": "/app"});
        assert!(wakes(&group, "logs", "PutRetentionPolicy", json!({"logGroupName": "/app"})));
        assert!(wakes(&group, "logs", "TagResource", json!({"resourceArn": GROUP})));
        assert!(wakes(&group, CLOUD_CONTROL, "DeleteResource", request("AWS::Logs::LogGroup")));
        assert!(!wakes(&group, CLOUD_CONTROL, "DeleteResource", request("AWS::SSM::Parameter")));
        assert!(!wakes(&group, "ssm", "PutParameter", json!({"name": "/app"})));
        assert!(!wakes(&group, "logs", "CreateLogStream", json!({"logGroupName": "/app"})));

        let alarm = ids("CloudWatch::Alarm", "slow", &json!({}));
        assert!(wakes(&alarm, "monitoring", "DeleteAlarms", json!({"alarmNames": ["slow"]})));
        let user = ids("IAM::User", "ci", &json!({"arn": "arn:aws:iam::1:user/ci"}));
        assert!(wakes(&user, "iam", "AttachUserPolicy", json!({"userName": "CI"})));
        let request = json!({"DeleteVpcEndpointsRequest": {"VpcEndpointId": {"tag": 1, "content": "vpce-1"}}});
        assert!(wakes(&ids("EC2::VPCEndpoint", "vpce-1", &json!({})), "ec2", "DeleteVpcEndpoints", request));
    }

    #[test]
    fn a_call_about_a_parent_does_not_wake_all_its_children() {
        let route = ids("ApiGatewayV2::Route", "api|one", &json!({}));
        let deletes = |id| wakes(&route, "apigateway", "DeleteRoute", json!({"apiId": "api", "routeId": id}));
        assert_eq!(["one", "other"].map(deletes), [true, false]);
    }

    #[test]
    fn only_what_has_the_owner_tag_and_an_arn_is_swept() {
        let swept = |name, facts: Value| ids(name, "x", &facts).address.map(|address| address.id);
        assert_eq!(swept("Logs::LogGroup", json!({"arn": format!("{GROUP}:*")})).as_deref(), Some(GROUP));
        assert_eq!(swept("SNS::Subscription", json!({"arn": "arn:aws:sns:eu-west-1:1:a:b"})), None);
        assert_eq!(swept("EC2::VPCEndpoint", json!({"id": "x"})), None);
    }
}
