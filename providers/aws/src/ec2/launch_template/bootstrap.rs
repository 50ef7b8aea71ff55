//! The user data with which a node joins an EKS cluster.
//!
//! A change in this text makes a new version of every template, and may replace every node. The tests pin it.

use std::net::IpAddr;

use ipnet::IpNet;
use itertools::Itertools;
use serde_json::json;
use toml::{Table, Value};
use windlass_contract::references::is_unresolved;
use windlass_contract::{Error, Result};
use windlass_crds::aws::common::Taint;
use windlass_crds::aws::ec2::launch_template::{Bootstrap, Family};

use crate::sdk::built;

const BOUNDARY: &str = "WINDLASS-BOUNDARY";

pub fn user_data(bootstrap: &Bootstrap, more: Option<&str>) -> Result<String> {
    check(bootstrap)?;
    match bootstrap.family {
        Family::Bottlerocket => bottlerocket(bootstrap, more.unwrap_or_default()),
        Family::Al2023 => al2023(bootstrap, more),
        Family::Windows => super::windows::user_data(
            bootstrap,
            dns_address(&bootstrap.cluster.service_cidr),
            kubelet_flags(bootstrap),
            more,
        ),
    }
}

fn check(Bootstrap { cluster, family, labels, .. }: &Bootstrap) -> Result<()> {
    // A schema cannot bound the keys of a map, and these end up on the kubelet's command line.
    let is_plain = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    if let Some((key, _)) = labels.iter().flatten().find(|(key, _)| !is_plain(key)) {
        let problem = format!("{key:?} is not a label's key. Use only letters, digits, and - _ . /");
        return Err(Error::invalid("eksBootstrap.labels", problem));
    }
    if cluster.local_cluster_id.as_deref().is_some_and(|id| !is_unresolved(id)) && *family != Family::Al2023 {
        let problem = "only Amazon Linux can join a local cluster on an Outpost with EBS. Use AL2023";
        return Err(Error::invalid("eksBootstrap.family", problem));
    }
    Ok(())
}

/// The kubelet's flags for labels and taints.
fn kubelet_flags(Bootstrap { labels, taints, .. }: &Bootstrap) -> Vec<String> {
    let labels = labels.iter().flatten().map(|(key, value)| format!("{key}={value}")).join(",");
    let taints = taints.iter().flatten().map(|taint| format!("{}={}", taint.key, value_and_effect(taint)));
    let flags = [("--node-labels", labels), ("--register-with-taints", taints.sorted().join(","))];
    flags.iter().filter(|(_, value)| !value.is_empty()).map(|(flag, value)| format!("{flag}={value}")).collect()
}

fn bottlerocket(Bootstrap { cluster, labels, taints, max_pods, .. }: &Bootstrap, more: &str) -> Result<String> {
    let taints = taints.iter().flatten().map(|taint| (&taint.key, value_and_effect(taint)));
    let taints: std::collections::BTreeMap<_, _> = taints.into_group_map().into_iter().collect();
    let mut kubernetes = json!({
        "cluster-name": cluster.name,
        "api-server": cluster.endpoint,
        "cluster-certificate": cluster.certificate_authority,
        "cluster-dns-ip": dns_address(&cluster.service_cidr),
        "max-pods": max_pods,
        "node-labels": labels,
        "node-taints": Some(taints).filter(|taints| !taints.is_empty()),
    });
    kubernetes.as_object_mut().into_iter().for_each(|settings| settings.retain(|_, value| !value.is_null()));
    let mut settings = built(Table::try_from(json!({"settings": {"kubernetes": kubernetes}})))?;

    // The error's own text quotes the line, which may hold a secret.
    let more = more.parse().map_err(|error: toml::de::Error| {
        let line =
            error.span().and_then(|span| more.get(..span.start)).map_or(1, |before| before.matches('\n').count() + 1);
        let problem = format!("Bottlerocket takes TOML, and line {line} is not ({}). Correct it", error.message());
        Error::invalid("userData", problem)
    })?;
    merge(&mut settings, more);
    built(toml::to_string(&settings))
}

fn value_and_effect(taint: &Taint) -> String {
    format!("{}:{}", taint.value.as_deref().unwrap_or_default(), taint.effect)
}

fn merge(base: &mut Table, more: Table) {
    for (key, value) in more {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(more)) => merge(inner, more),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// EKS gives the cluster's DNS the tenth address of the Service range.
fn dns_address(service_cidr: &str) -> Option<String> {
    let address = match service_cidr.parse::<IpNet>().ok()?.network() {
        IpAddr::V4(first) => IpAddr::V4(first.to_bits().checked_add(10)?.into()),
        IpAddr::V6(first) => IpAddr::V6(first.to_bits().checked_add(10)?.into()),
    };
    Some(address.to_string())
}

fn al2023(bootstrap: &Bootstrap, more: Option<&str>) -> Result<String> {
    let (Bootstrap { cluster, max_pods, .. }, flags) = (bootstrap, kubelet_flags(bootstrap));
    let mut config = json!({
        "apiVersion": "node.eks.aws/v1alpha1",
        "kind": "NodeConfig",
        "spec": {
            "cluster": {
                "name": cluster.name,
                "apiServerEndpoint": cluster.endpoint,
                "certificateAuthority": cluster.certificate_authority,
                "cidr": cluster.service_cidr,
            },
            "kubelet": {"config": max_pods.map_or(json!({}), |most| json!({"maxPods": most})), "flags": flags},
        },
    });
    if let Some(id) = &cluster.local_cluster_id {
        let local = &mut config["spec"]["cluster"];
        (local["id"], local["enableOutpost"]) = (json!(id), json!(true));
    }
    config.sort_all_objects();

    let mut parts = vec![("application/node.eks.aws", format!("{config:#}"))];
    parts.extend(more.map(|more| content_type(more).map(|type_| (type_, more.trim_end().to_owned()))).transpose()?);
    let parts = parts.iter().map(|(type_, text)| format!("--{BOUNDARY}\nContent-Type: {type_}\n\n{text}\n\n")).join("");
    Ok(format!("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"{BOUNDARY}\"\n\n{parts}--{BOUNDARY}--\n"))
}

fn content_type(text: &str) -> Result<&'static str> {
    match text {
        _ if text.starts_with("#!") => Ok("text/x-shellscript; charset=\"utf-8\""),
        _ if text.starts_with("#cloud-config") => Ok("text/cloud-config; charset=\"utf-8\""),
        _ if text.contains("NodeConfig") && !text.contains("MIME-Version") => Ok("application/node.eks.aws"),
        _ => Err(Error::invalid(
            "userData",
            "with eksBootstrap for AL2023, give a script that starts with #!, a #cloud-config, or a NodeConfig",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::typed;

    fn text(family: &str, more: Option<&str>) -> Result<String> {
        let cluster = json!({"name": "c", "endpoint": "https://e", "certificateAuthority": "Q0E=", "serviceCidr": "172.20.0.0/16"});
        let taints = json!([{"key": "gpu", "effect": "NoSchedule"}]);
        user_data(
            &typed(json!({"cluster": cluster, "family": family, "labels": {"a.io/pool": "x"}, "taints": taints})),
            more,
        )
    }

    #[test]
    fn bottlerocket_settings_are_merged_with_the_users() {
        let expected = r#"[settings.kubernetes]
api-server = "https://e"
cluster-certificate = "Q0E="
cluster-dns-ip = "172.20.0.10"
cluster-name = "c"
max-pods = 20

[settings.kubernetes.node-labels]
"a.io/pool" = "x"

[settings.kubernetes.node-taints]
gpu = [":NoSchedule"]
"#;
        assert_eq!(text("Bottlerocket", Some("[settings.kubernetes]\nmax-pods = 20")).unwrap(), expected);
    }

    fn for_cluster(family: &str, facts: serde_json::Value) -> Result<String> {
        let usual = json!({"name": "c", "endpoint": "https://e", "certificateAuthority": "Q0E=", "serviceCidr": "10.100.0.0/16"});
        let cluster = crate::inventory::imported::overlaid(usual, &facts);
        user_data(&typed(json!({"cluster": cluster, "family": family})), None)
    }

    #[test]
    fn linux_joins_an_ipv6_cluster_and_windows_is_refused() {
        let text = |family| for_cluster(family, json!({"serviceCidr": "fd30:1c53:5f8a::/108"}));
        assert!(text("Bottlerocket").unwrap().contains(r#"cluster-dns-ip = "fd30:1c53:5f8a::a""#));
        assert!(text("AL2023").unwrap().contains(r#""cidr": "fd30:1c53:5f8a::/108""#));
        assert!(text("Windows").unwrap_err().message.contains("IPv6"));
    }

    #[test]
    fn only_amazon_linux_joins_a_local_cluster_and_it_does_so_by_id() {
        let text = |family| for_cluster(family, json!({"localClusterId": "1-2"}));
        assert!(text("AL2023").unwrap().contains("\"enableOutpost\": true,\n      \"id\": \"1-2\""));
        for family in ["Bottlerocket", "Windows"] {
            assert!(text(family).unwrap_err().message.contains("Use AL2023"));
        }
    }

    #[test]
    fn bad_toml_is_refused_by_line_and_not_quoted() {
        let message = text("Bottlerocket", Some("a = 1\ntoken = hunter2")).unwrap_err().message;
        assert!(
            message.contains("userData") && message.contains("line 2") && !message.contains("hunter2"),
            "{message}"
        );
    }

    #[test]
    fn al2023_gets_a_node_config_and_then_the_users_script() {
        let expected = r#"MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="WINDLASS-BOUNDARY"

--WINDLASS-BOUNDARY
Content-Type: application/node.eks.aws

{
  "apiVersion": "node.eks.aws/v1alpha1",
  "kind": "NodeConfig",
  "spec": {
    "cluster": {
      "apiServerEndpoint": "https://e",
      "certificateAuthority": "Q0E=",
      "cidr": "172.20.0.0/16",
      "name": "c"
    },
    "kubelet": {
      "config": {},
      "flags": [
        "--node-labels=a.io/pool=x",
        "--register-with-taints=gpu=:NoSchedule"
      ]
    }
  }
}

--WINDLASS-BOUNDARY
Content-Type: text/x-shellscript; charset="utf-8"

#!/bin/sh

--WINDLASS-BOUNDARY--
"#;
        assert_eq!(text("AL2023", Some("#!/bin/sh\n")).unwrap(), expected);
        assert!(text("AL2023", Some("echo hi")).is_err());
    }
}
