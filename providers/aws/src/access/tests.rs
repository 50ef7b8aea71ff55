//! Tables of changes, each planned as `windlass plan` does, with the mark that it must get.

use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::references::unknown;
use windlass_contract::{Context, Goal, Plan, Purpose};

use crate::acm::Certificate;
use crate::ec2::internet_gateway::InternetGateway;
use crate::ec2::launch_template::LaunchTemplate;
use crate::ec2::route_table::RouteTable;
use crate::ec2::security_group::SecurityGroup;
use crate::ec2::security_group_rule::SecurityGroupRule;
use crate::ec2::subnet::Subnet;
use crate::eks::access_entry::AccessEntry;
use crate::eks::addon::Addon;
use crate::eks::cluster::Cluster;
use crate::eks::pod_identity::PodIdentityAssociation;
use crate::events::Rule;
use crate::iam::instance_profile::InstanceProfile;
use crate::iam::oidc_provider::OidcProvider;
use crate::iam::policy::Policy;
use crate::iam::role::Role;
use crate::inventory::imported::overlaid;
use crate::rds::cluster::DbCluster;
use crate::rds::instance::DbInstance;
use crate::resource::planner::plan;
use crate::resource::{Live, Reading, Resource, Spec};
use crate::route53::zone::Zone;
use crate::sqs::Queue;
use crate::testing::{context, remember, typed};

const ROLE: &str = "arn:aws:iam::111122223333:role/a";

/// Each row is `[before, after, mark]`. A null before is a create, and an empty mark is none.
/// `planned` must give a plan with changes, so that no row passes for lack of one.
pub fn check<Step>(rows: Value, planned: impl Fn(&Value, &Value) -> Plan<Step>) {
    let wrong = rows.as_array().unwrap().iter().filter_map(|row| {
        let plan = planned(&row[0], &row[1]);
        let marks = plan.changes.iter().filter_map(|change| change.widens_access.as_deref()).join(" | ");
        let has_changes = plan.changes.iter().any(|change| change.key != "tags");
        (row[2] != marks || !has_changes).then(|| format!("{row}\n  got {marks:?}, with changes: {has_changes}"))
    });
    let wrong = wrong.collect_vec().join("\n");
    assert!(wrong.is_empty(), "{wrong}");
}

fn previewing() -> Context {
    Context { purpose: Purpose::Preview, account: "111122223333".into(), ..context("it") }
}

/// The rows hold the fields besides `required`. A null after is a deletion.
fn check_kind<R: Resource>(required: Value, rows: Value) {
    check(rows, |before, after| {
        let mut context = previewing();
        let prepared = |fields: &Value| {
            let mut spec: Spec<R> = typed(overlaid(overlaid(json!({"region": "eu-west-1"}), &required), fields));
            R::prepare(&mut spec, &previewing()).unwrap();
            spec
        };
        let mut reading = Reading::<R>::absent();
        if !before.is_null() {
            let live = |spec| Live::new("id", Default::default(), spec, Default::default()).with(Default::default());
            let mut have = prepared(before);
            R::complete(&mut have, &live(prepared(before))).unwrap();
            reading = live(have);
            let settled = plan(prepared(before), &context, &reading).unwrap();
            remember(&mut context, &settled);
        }
        context.goal = if after.is_null() { Goal::Gone } else { Goal::Exist };
        plan(prepared(after), &context, &reading).unwrap()
    });
}

#[test]
fn a_certificate_is_marked_if_its_key_can_be_exported() {
    let rows =
        json!([[null, {"exportable": true}, "lets its private key be exported"], [null, {"exportable": false}, ""]]);
    check_kind::<Certificate>(json!({"domainNames": ["example.com"]}), rows);
}

pub fn document(statements: Value) -> String {
    json!({"Version": "2012-10-17", "Statement": statements}).to_string()
}

#[test]
fn security_groups() {
    let rule = |from: i32, to: i32, ranges: &[&str]| json!({"protocol": "tcp", "fromPort": from, "toPort": to, "cidrBlocks": ranges});
    let ssh = |ranges: &[&str]| json!({"ingress": [rule(22, 22, ranges)]});
    let ports = |ports: &[(i32, i32)]| json!({"ingress": ports.iter().map(|(from, to)| rule(*from, *to, &["10.0.0.0/8"])).collect_vec()});
    let peer = |peer: &str| json!({"ingress": [{"protocol": "6", "fromPort": 22, "peer": peer}]});
    let only = |side: &str, traffic: Value| json!({side: [overlaid(json!({"cidrBlocks": ["10.0.0.0/8"]}), &traffic)]});
    let (office, world, halves) = (ssh(&["10.0.0.0/16"]), ssh(&["0.0.0.0/0"]), ssh(&["0.0.0.0/1", "128.0.0.0/1"]));
    let (all, ping) = (json!({"protocol": "all"}), json!({"protocol": "icmp", "fromPort": 8}));
    let rows = json!([
        [null, world, "opens tcp 22 to every IPv4 address"],
        [null, {"ingress": [{"protocol": "all", "self": true}]}, ""],
        [null, only("egress", all.clone()), ""],
        [office, world, "opens tcp 22 to every IPv4 address"],
        [office, halves, "opens tcp 22 to every IPv4 address | opens tcp 22 to every IPv4 address"],
        [world, ssh(&["0.0.0.0/0", "::/0"]), "opens tcp 22 to every IPv6 address"],
        [office, ssh(&["10.0.0.0/15"]), "opens tcp 22 to 10.0.0.0/15"],
        [office, ssh(&["10.0.1.0/24"]), ""],
        [halves, world, ""],
        [world, halves, ""],
        [world, peer("sg-1"), ""],
        [office, peer("sg-1"), "opens tcp 22 to sg-1"],
        [office, peer(&unknown("id of SecurityGroup web")), "opens tcp 22 to (id of SecurityGroup web, known after apply)"],
        [ports(&[(1, 5), (6, 9)]), ports(&[(1, 9)]), ""],
        [ports(&[(1, 5), (7, 9)]), ports(&[(1, 9)]), "opens tcp 1-9 to 10.0.0.0/8"],
        [only("ingress", all.clone()), office, ""],
        [ports(&[(0, 65535)]), only("ingress", all.clone()), "opens all traffic to 10.0.0.0/8"],
        [only("ingress", json!({"protocol": "icmp"})), only("ingress", ping.clone()), ""],
        [only("ingress", ping), only("ingress", json!({"protocol": "icmp"})), "opens protocol icmp to 10.0.0.0/8"],
        [only("ingress", all.clone()), only("ingress", json!({"protocol": "all", "description": "new"})), ""],
        [office, {}, ""],
        [office, null, ""],
        [{"egress": []}, only("egress", all), "lets all traffic out to 10.0.0.0/8"],
    ]);
    check_kind::<SecurityGroup>(json!({"vpcId": "vpc-1"}), rows);

    let required = json!({"securityGroupId": "sg-1", "type": "ingress", "protocol": "tcp", "fromPort": 22, "cidrBlock": "10.0.0.0/16"});
    let rows = json!([
        [null, {}, "opens tcp 22 to 10.0.0.0/16"],
        [{}, {"cidrBlock": "0.0.0.0/0"}, "opens tcp 22 to every IPv4 address"],
        [{}, {"toPort": 23}, "opens tcp 22-23 to 10.0.0.0/16"],
        [{}, {"cidrBlock": "10.0.0.0/24"}, ""],
        [{}, {"description": "new"}, ""],
        [{}, null, ""],
    ]);
    check_kind::<SecurityGroupRule>(required, rows);
}

#[test]
fn rules_that_are_sent_in_one_call_keep_their_mark() {
    let rules = |range: &str| {
        let rule = |port| json!({"protocol": "tcp", "fromPort": port, "cidrBlocks": [if port == 1 { range } else { "10.0.0.0/9" }]});
        json!({"ingress": (1..=60).map(rule).collect_vec()})
    };
    let rows = json!([[rules("10.0.0.0/9"), rules("10.0.0.0/8"), "opens tcp 1 to 10.0.0.0/8"]]);
    check_kind::<SecurityGroup>(json!({"vpcId": "vpc-1"}), rows);
}

#[test]
fn routes_and_addresses() {
    let routes = |routes: &[(&str, &str)]| json!({"routes": routes.iter().map(|(to, target)| json!({"destination": to, "target": target})).collect_vec()});
    let default = |target: &str| routes(&[("0.0.0.0/0", target)]);
    let with_subnet = |target: &str| overlaid(default(target), &json!({"subnetIds": ["subnet-1"]}));
    let beside_gateway = |target: &str| routes(&[("0.0.0.0/0", "igw-1"), ("192.0.2.0/24", target)]);
    let public = "routes 0.0.0.0/0 to an internet gateway";
    let rows = json!([
        [null, default("igw-1"), public],
        [null, default(&unknown("id of InternetGateway main")), public],
        [null, default(&unknown("id of NATGateway main")), ""],
        [null, routes(&[("::/0", &unknown("id of EgressOnlyInternetGateway main"))]), ""],
        [routes(&[("::/0", "eigw-1")]), routes(&[("::/0", "igw-1")]), "routes ::/0 to an internet gateway"],
        [default("nat-1"), default("igw-1"), public],
        [default("igw-1"), default("nat-1"), ""],
        [default("igw-1"), default("igw-2"), ""],
        [routes(&[("0.0.0.0/1", "igw-1"), ("128.0.0.0/1", "igw-1")]), default("igw-1"), ""],
        [default("igw-1"), beside_gateway("igw-1"), ""],
        [default("igw-1"), beside_gateway("pcx-1"), "routes 192.0.2.0/24 to pcx-1"],
        [beside_gateway("pcx-1"), default("igw-1"), ""],
        [beside_gateway("vpce-1"), default("igw-1"), "routes 192.0.2.0/24 to an internet gateway"],
        [default("igw-1"), with_subnet("igw-1"), "gives the subnet subnet-1 a route to an internet gateway"],
        [default("igw-1"), {"subnetIds": ["subnet-1"]}, ""],
        [default("nat-1"), with_subnet("nat-1"), ""],
    ]);
    check_kind::<RouteTable>(json!({"vpcId": "vpc-1"}), rows);

    let rows = json!([
        [null, {}, ""],
        [null, {"mapPublicIpOnLaunch": true}, "gives new instances a public IPv4 address"],
        [{}, {"assignIpv6AddressOnCreation": true}, "gives new network interfaces an IPv6 address"],
        [{"mapPublicIpOnLaunch": true}, {}, ""],
    ]);
    check_kind::<Subnet>(json!({"vpcId": "vpc-1", "cidrBlock": "10.0.0.0/24"}), rows);
    check_kind::<InternetGateway>(
        json!({}),
        json!([[null, {}, ""], [{}, {"vpcId": "vpc-1"}, "connects vpc-1 to the internet"]]),
    );

    let address =
        |is_public: bool| json!({"networkInterfaces": [{"deviceIndex": 0, "associatePublicIpAddress": is_public}]});
    let strict = json!({"metadataOptions": {"httpTokens": "required", "httpPutResponseHopLimit": 1}});
    let rows = json!([
        [null, {"instanceProfile": "a", "securityGroupIds": ["sg-1"]}, ""],
        [null, address(true), "gives instances a public address"],
        [address(false), {}, "lets the subnet give instances a public address"],
        [address(true), {}, ""],
        [{}, {"networkInterfaces": [{"deviceIndex": 0, "ipv6PrefixCount": 1}]}, "gives instances an IPv6 address"],
        [{}, {"networkInterfaces": [{"deviceIndex": 0, "ipv6AddressCount": 0}]}, ""],
        [{}, {"keyName": "a"}, "lets the key pair a sign in to instances"],
        [{"instanceProfile": "a"}, {"instanceProfile": "b"}, "gives instances the profile b"],
        [{"securityGroupIds": ["sg-1", "sg-2"]}, {"securityGroupIds": ["sg-1"]}, ""],
        [{"securityGroupIds": ["sg-1"]}, {}, "falls back to the VPC's default security group"],
        [strict, {}, "no longer requires a token for instance metadata; lets containers further away reach instance metadata"],
        [{}, strict, ""],
    ]);
    check_kind::<LaunchTemplate>(json!({}), rows);
}

#[test]
fn clusters() {
    let network = |fields: Value| json!({"vpcConfig": overlaid(json!({"subnetIds": ["a"]}), &fields)});
    let endpoint = |is_public: bool, range: &str| {
        network(json!({"endpointPublicAccess": is_public, "publicAccessCidrs": [range]}))
    };
    let (office, world) = ("192.0.2.0/24", "opens the public endpoint to every IPv4 address");
    let rows = json!([
        [null, network(json!({})), world],
        [null, network(json!({"endpointPublicAccess": false, "securityGroupIds": ["sg-1"]})), ""],
        [
            endpoint(false, office),
            network(json!({"endpointPublicAccess": true})),
            "opens the public endpoint to 192.0.2.0/24"
        ],
        [endpoint(true, office), network(json!({"publicAccessCidrs": ["0.0.0.0/0"]})), world],
        [endpoint(false, office), endpoint(true, "0.0.0.0/0"), world],
        [endpoint(false, office), network(json!({"publicAccessCidrs": ["0.0.0.0/0"]})), ""],
        [endpoint(true, "0.0.0.0/0"), endpoint(true, office), ""],
        [network(json!({})), network(json!({"securityGroupIds": ["sg-1"]})), "adds the security group sg-1"],
    ]);
    check_kind::<Cluster>(json!({"roleArn": ROLE}), rows);

    let four = ["a", "b", "c", "d"].map(|group| format!("joins the Kubernetes group {group}; ")).concat();
    let policy = |level: &str, namespaces: &[&str]| {
        let scope =
            json!({"type": if namespaces.is_empty() { "cluster" } else { "namespace" }, "namespaces": namespaces});
        json!({"accessPolicies": [{"name": format!("AmazonEKS{level}Policy"), "scope": scope}]})
    };
    let rows = json!([
        [null, {}, format!("lets {ROLE} into the cluster")],
        [{"kubernetesGroups": ["a"]}, {"kubernetesGroups": ["b", "a"]}, "joins the Kubernetes group b"],
        [{"kubernetesGroups": ["a"]}, {}, ""],
        [{}, {"kubernetesGroups": ["a", "b", "c", "d", "e", "f"]}, four + "and 2 more"],
        [{"username": "a"}, {"username": "b"}, "acts as the Kubernetes user b"],
        [policy("View", &["a"]), policy("View", &[]), "grants AmazonEKSViewPolicy in the whole cluster"],
        [policy("View", &["a"]), policy("View", &["a*"]), "grants AmazonEKSViewPolicy in the namespace a*"],
        [policy("View", &[]), policy("Edit", &["a"]), "grants AmazonEKSEditPolicy in the namespace a"],
        [policy("Admin", &["a*"]), policy("View", &["ab"]), ""],
        [policy("ClusterAdmin", &[]), policy("AdminView", &[]), ""],
    ]);
    check_kind::<AccessEntry>(json!({"clusterName": "c", "principalArn": ROLE}), rows);

    let rows = json!([
        [null, {}, "gives the pods the role a"],
        [{}, {"targetRoleArn": "b"}, "gives the pods the role b"],
        [{"targetRoleArn": "b"}, {}, "gives the pods the role in roleArn, in place of b"],
        [{}, null, ""],
    ]);
    check_kind::<PodIdentityAssociation>(
        json!({"clusterName": "c", "namespace": "n", "serviceAccount": "s", "roleArn": "a"}),
        rows,
    );

    let identity = json!({"podIdentityAssociations": [{"serviceAccount": "s", "roleArn": "a"}]});
    let rows = json!([
        [null, {}, ""],
        [{}, {"serviceAccountRoleArn": "a"}, "gives the add-on the role a"],
        [{}, identity, "gives the service account s the role a"],
        [identity, {}, ""],
    ]);
    check_kind::<Addon>(json!({"clusterName": "c", "addonName": "a"}), rows);
}

#[test]
fn databases() {
    let (public, iam) = (json!({"publiclyAccessible": true}), json!({"iamDatabaseAuthenticationEnabled": true}));
    let rows = json!([
        [null, {}, ""],
        [null, public, "gives the database a public address"],
        [{}, public, "gives the database a public address"],
        [public, {}, ""],
        [{}, iam, "lets IAM identities sign in"],
        [iam, {}, ""],
        [{"securityGroupIds": ["sg-1"]}, {"securityGroupIds": ["sg-2"]}, "adds the security group sg-2"],
        [{"securityGroupIds": ["sg-1", "sg-2"]}, {"securityGroupIds": ["sg-2"]}, ""],
    ]);
    check_kind::<DbInstance>(json!({"engine": "postgres", "instanceClass": "a"}), rows);

    let instances = json!({"instances": [{"name": "a", "instanceClass": "a", "publiclyAccessible": true}]});
    let rows = json!([
        [null, instances, "gives the database a public address"],
        [{}, {"httpEndpointEnabled": true}, "takes queries through the Data API, from outside the VPC"],
        [{"httpEndpointEnabled": true}, {}, ""],
    ]);
    check_kind::<DbCluster>(json!({"engine": "aurora-mysql"}), rows);
}

#[test]
fn identities() {
    let attached = |name: &str| json!({"policyArns": [format!("arn:aws:iam::aws:policy/{name}")]});
    let inline = |name: &str, effect: &str| json!({"inlinePolicies": [{"name": name, "policy": document(json!({"Effect": effect, "Action": "s3:*", "Resource": "*"}))}]});
    let trusting = |principal: &str| json!({"trust": {"principals": [principal]}});
    let ec2 = "allows sts:assumerole to ec2.amazonaws.com";
    let rows = json!([
        [null, {"awsManagedPolicies": ["AWSDenyAll", "A"]}, format!("{ec2}; attaches the policy A")],
        [trusting(ROLE), trusting("111122223333"), "allows sts:assumerole to arn:aws:iam::111122223333:root"],
        [trusting("111122223333"), trusting(ROLE), ""],
        [trusting("444455556666"), trusting(ROLE), format!("allows sts:assumerole to {ROLE}")],
        [{"permissionsBoundary": "b"}, {"permissionsBoundary": ""}, "lifts the permissions boundary b"],
        [{"permissionsBoundary": "b"}, {"permissionsBoundary": "c"}, "lifts the permissions boundary b"],
        [{"permissionsBoundary": "b"}, {"description": "new"}, ""],
        [{}, {"permissionsBoundary": "b"}, ""],
        [{}, attached("A"), "attaches the policy arn:aws:iam::aws:policy/A"],
        [attached("A"), {}, ""],
        [attached("AdministratorAccess"), attached("A"), ""],
        [attached("AmazonS3FullAccess"), attached("AmazonS3ReadOnlyAccess"), ""],
        [{}, attached("AWSDenyAll"), ""],
        [attached("AWSDenyAll"), {}, "detaches arn:aws:iam::aws:policy/AWSDenyAll, which denies actions"],
        [{}, inline("a", "Allow"), "allows s3:* on every resource"],
        [inline("a", "Allow"), inline("b", "Allow"), ""],
        [inline("a", "Deny"), inline("b", "Deny"), ""],
        [inline("a", "Deny"), {}, "no longer denies s3:* on every resource"],
        [inline("a", "Deny"), null, ""],
    ]);
    check_kind::<Role>(json!({"trust": {"services": ["ec2.amazonaws.com"]}}), rows);

    let rows = json!([
        [null, {"clientIds": ["a"], "thumbprints": ["aa"]}, "accepts tokens for the audience a"],
        [{"clientIds": ["a", "b"]}, {"clientIds": ["a"]}, ""],
        [{"thumbprints": ["AA"]}, {"thumbprints": ["aa", "bb"]}, "trusts the certificate with the thumbprint bb"],
    ]);
    check_kind::<OidcProvider>(json!({"url": "https://a"}), rows);
    let rows = json!([[null, {"role": "a"}, ""], [{"role": "a"}, {"role": "b"}, "gives its instances the role b"]]);
    check_kind::<InstanceProfile>(json!({}), rows);
}

#[test]
fn policy_statements() {
    let statement = |effect: &str, fields: Value| {
        let mut statement = overlaid(json!({"Effect": effect, "Action": "s3:get", "Resource": "b/*"}), &fields);
        statement.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        statement
    };
    let policy = |statements: Vec<Value>| json!({"policy": document(statements.into())});
    let allow = |fields: Value| policy(vec![statement("Allow", fields)]);
    let deny = |fields: Value| policy(vec![statement("Deny", fields)]);
    let action = |action: Value| allow(json!({"Action": action}));
    let except = |action: Value| allow(json!({"Action": null, "NotAction": action}));
    let test = |operator: &str, values: Value| json!({"Condition": {operator: {"k": values}}});
    let when = |operator: &str, values: Value| allow(test(operator, values));
    let one_each = policy(["a", "b"].map(|value| statement("Allow", test("StringEquals", json!(value)))).into());
    let (plain, looser) = (allow(json!({})), "allows s3:get on b/* under fewer or wider conditions");
    let rows = json!([
        [null, plain, ""],
        [plain, allow(json!({"Sid": "Named"})), ""],
        [plain, action(json!("s3:*")), "allows s3:* on b/*"],
        [action(json!("s3:*")), action(json!(["S3:Get*", "s3:put"])), ""],
        [action(json!("s3:ge?")), action(json!("s3:ge*")), "allows s3:ge* on b/*"],
        [plain, allow(json!({"Resource": "*"})), "allows s3:get on every resource"],
        [plain, allow(json!({"Resource": "b/a*z"})), ""],
        [
            plain,
            allow(json!({"Resource": unknown("arn of Bucket a")})),
            "allows s3:get on (arn of Bucket a, known after apply)"
        ],
        [
            action(json!(["a:a", "a:b"])),
            policy(["a:a", "a:b"].map(|it| statement("Allow", json!({"Action": it}))).into()),
            ""
        ],
        [plain, except(json!("iam:*")), "allows every action except iam:* on b/*"],
        [except(json!("iam:*")), plain, ""],
        [except(json!("iam:*")), action(json!("i*")), "allows i* on b/*"],
        [except(json!("iam:get")), except(json!("iam:*")), ""],
        [except(json!("iam:*")), except(json!("iam:get")), "allows every action except iam:get on b/*"],
        [when("Bool", json!(true)), plain, looser],
        [plain, when("Bool", json!(true)), ""],
        [when("StringEquals", json!("a")), when("StringEquals", json!(["a", "b"])), looser],
        [one_each, when("StringEquals", json!(["a", "b"])), ""],
        [when("StringEquals", json!("a*")), when("StringLike", json!("a*")), looser],
        [when("StringLike", json!("a*")), when("StringEquals", json!("ab")), ""],
        [when("StringEquals", json!("a")), when("StringEqualsIfExists", json!("a")), looser],
        [when("StringEquals", json!("a")), when("ForAllValues:StringEquals", json!("a")), looser],
        [when("StringNotEquals", json!(["a", "b"])), when("StringNotEquals", json!("a")), looser],
        [when("StringNotEquals", json!("a")), when("StringNotEquals", json!(["a", "b"])), ""],
        [when("IpAddress", json!("10.0.0.0/8")), when("IpAddress", json!("10.0.0.1")), ""],
        [when("IpAddress", json!("10.0.0.0/8")), when("IpAddress", json!("10.0.0.0/7")), looser],
        [when("NumericLessThan", json!(10)), when("NumericLessThan", json!(9)), ""],
        [
            when("DateLessThan", json!("2030-01-01T00:00:00Z")),
            when("DateLessThan", json!("2031-01-01T00:00:00Z")),
            looser
        ],
        [plain, deny(json!({})), ""],
        [deny(json!({})), deny(json!({"Action": "s3:*"})), ""],
        [deny(json!({"Action": "s3:*"})), deny(json!({})), "no longer denies s3:* on b/*"],
        [deny(json!({})), deny(test("Bool", json!(false))), "denies s3:get on b/* in fewer cases"],
        [deny(test("NotIpAddress", json!("10.0.0.0/8"))), deny(test("NotIpAddress", json!("10.0.0.0/9"))), ""],
        [
            deny(test("NotIpAddress", json!("10.0.0.0/9"))),
            deny(test("NotIpAddress", json!("10.0.0.0/8"))),
            "denies s3:get on b/* in fewer cases"
        ],
    ]);
    check_kind::<Policy>(json!({"path": "/"}), rows);

    let to = |principal: Value| allow(json!({"Principal": principal}));
    let rows = json!([
        [null, to(json!("*")), "allows s3:get on b/* to anyone"],
        [null, deny(json!({"Principal": "*"})), ""],
        [to(json!("*")), to(json!({"Service": "sns.amazonaws.com"})), ""],
        [to(json!({"AWS": ROLE})), allow(json!({"NotPrincipal": {"AWS": ROLE}})), format!("allows s3:get on b/* to anyone except {ROLE}")],
        [to(json!("*")), {}, ""],
        [deny(json!({"Principal": "*"})), {}, "no longer denies s3:get on b/* to anyone"],
        [{"kmsMasterKeyId": "k"}, {"kmsMasterKeyId": ""}, "lets new messages be read without the right to use the key k"],
    ]);
    check_kind::<Queue>(json!({}), rows);

    let function = "arn:aws:lambda:r:444455556666:function:f";
    let rotated = json!({"rotation": {"lambdaArn": function, "schedule": "rate(1 day)"}});
    let rows = json!([
        [{}, to(json!("*")), "allows s3:get on b/* to anyone"],
        [to(json!("*")), {}, ""],
        [{"kmsKeyId": "k"}, {"kmsKeyId": ""}, "lets the value be read without the right to use the key k"],
        [{}, rotated, format!("has {function}, outside this account, set the value")],
        [rotated, {}, ""],
    ]);
    check_kind::<crate::secrets_manager::Secret>(json!({}), rows);
}

#[test]
fn events_and_names() {
    let target =
        |id: &str, account: &str| json!({"targets": [{"id": id, "arn": format!("arn:aws:sqs:r:{account}:q")}]});
    let rows = json!([
        [null, target("a", "111122223333"), ""],
        [{}, target("a", "444455556666"), "sends events to arn:aws:sqs:r:444455556666:q, outside this account"],
        [target("a", "444455556666"), target("b", "444455556666"), ""],
    ]);
    check_kind::<Rule>(json!({"eventBusName": "default", "scheduleExpression": "rate(1 hour)"}), rows);
    let rows = json!([[null, {}, ""], [{}, {"vpcIds": ["r/vpc-1", "r/vpc-2"]}, "lets r/vpc-2 resolve its names"]]);
    check_kind::<Zone>(json!({"name": "a.example", "vpcIds": ["r/vpc-1"]}), rows);
}
