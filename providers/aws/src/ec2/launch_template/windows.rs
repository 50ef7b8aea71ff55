//! The PowerShell with which a Windows node joins an EKS cluster.
//!
//! A change in this text makes a new version of every such template, and may replace every node. The tests pin it.

use itertools::Itertools;
use windlass_contract::{Error, Result};
use windlass_crds::aws::ec2::launch_template::Bootstrap;

const OPEN: &str = "<powershell>";
const CLOSE: &str = "</powershell>";
/// EKS's images for Windows have this script.
const SCRIPT: &str = r#""$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1""#;
/// PowerShell takes each of these for a single quote.
const QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];

/// The user's script runs first, as it does in a managed node group.
pub fn user_data(
    bootstrap: &Bootstrap,
    dns_address: Option<String>,
    flags: Vec<String>,
    more: Option<&str>,
) -> Result<String> {
    let cluster = &bootstrap.cluster;
    if cluster.service_cidr.parse::<ipnet::Ipv6Net>().is_ok() {
        let problem = "Windows nodes cannot join an IPv6 cluster. Use Bottlerocket or AL2023, or an IPv4 cluster";
        return Err(Error::invalid("eksBootstrap.family", problem));
    }
    let most_pods = bootstrap.max_pods.map(|most| format!("--max-pods={most}"));
    let arguments = [
        ("EKSClusterName", cluster.name.clone()),
        ("APIServerEndpoint", cluster.endpoint.clone()),
        ("Base64ClusterCA", cluster.certificate_authority.clone()),
        ("ServiceCIDR", cluster.service_cidr.clone()),
        ("DNSClusterIP", dns_address.unwrap_or_default()),
        ("KubeletExtraArgs", flags.into_iter().chain(most_pods).join(" ")),
    ];
    let arguments = arguments.iter().filter(|(_, value)| !value.is_empty());
    let arguments = arguments.map(|(name, value)| format!("-{name} {}", quoted(value))).join(" ");
    if has_tag(&arguments) {
        return Err(Error::invalid("eksBootstrap.cluster", "a value holds a powershell tag. Correct it"));
    }
    // The empty line ends a statement that the user's last line continues.
    let first = more.map(script).transpose()?.map(|script| format!("{script}\n\n")).unwrap_or_default();
    Ok(format!("{OPEN}\n{first}& {SCRIPT} {arguments} 3>&1 4>&1 5>&1 6>&1\n{CLOSE}\n"))
}

/// The user's PowerShell, without the tags that may surround it.
fn script(text: &str) -> Result<&str> {
    let text = text.trim();
    let script = text.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE)).map_or(text, str::trim);
    if has_tag(script) || script.starts_with("<script>") {
        let problem = format!("with eksBootstrap for Windows, give PowerShell, with no tags but one {OPEN} around it");
        return Err(Error::invalid("userData", problem));
    }
    Ok(script)
}

/// The launch agent finds the script by its tags, before PowerShell sees any quotes.
fn has_tag(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains(OPEN) || text.contains(CLOSE)
}

/// Nothing is expanded between single quotes, and a doubled quote stands for itself.
fn quoted(text: &str) -> String {
    let escaped: String =
        text.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(QUOTES.contains(&c)))).collect();
    format!("'{escaped}'")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::bootstrap;
    use super::*;
    use crate::inventory::imported::overlaid;
    use crate::testing::typed;

    fn text(endpoint: &str, fields: Value, more: Option<&str>) -> Result<String> {
        let cluster =
            json!({"name": "c", "endpoint": endpoint, "certificateAuthority": "Q0E=", "serviceCidr": "172.20.0.0/16"});
        bootstrap::user_data(&typed(overlaid(json!({"cluster": cluster, "family": "Windows"}), &fields)), more)
    }

    #[test]
    fn the_users_script_runs_first_with_or_without_its_tags() {
        let expected = r#"<powershell>
Write-Host "it's $env:OS"

& "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1" -EKSClusterName 'c' -APIServerEndpoint 'https://e' -Base64ClusterCA 'Q0E=' -ServiceCIDR '172.20.0.0/16' -DNSClusterIP '172.20.0.10' -KubeletExtraArgs '--node-labels=a.io/pool=x --register-with-taints=os=windows:NoSchedule --max-pods=20' 3>&1 4>&1 5>&1 6>&1
</powershell>
"#;
        let taints = json!([{"key": "os", "value": "windows", "effect": "NoSchedule"}]);
        let fields = json!({"labels": {"a.io/pool": "x"}, "taints": taints, "maxPods": 20});
        for more in ["Write-Host \"it's $env:OS\"\n", "<powershell>\nWrite-Host \"it's $env:OS\"\n</powershell>\n"] {
            assert_eq!(text("https://e", fields.clone(), Some(more)).unwrap(), expected);
        }
    }

    #[test]
    fn a_value_cannot_end_its_quotes() {
        let written = text("https://e/';$x\u{2019}", json!({}), None).unwrap();
        assert!(written.contains("-APIServerEndpoint 'https://e/'';$x\u{2019}\u{2019}' -Base64"), "{written}");
    }

    #[test]
    fn what_quotes_cannot_hold_is_refused_by_field() {
        let refused = [
            ("eksBootstrap.cluster", text("https://e/</PowerShell>", json!({}), None)),
            ("eksBootstrap.labels", text("https://e", json!({"labels": {"a --b": "c"}}), None)),
            ("userData", text("https://e", json!({}), Some("<powershell>a</powershell><persist>true</persist>"))),
            ("userData", text("https://e", json!({}), Some("<script>dir</script>"))),
        ];
        for (field, result) in refused {
            assert!(result.unwrap_err().message.starts_with(&format!("spec.forProvider.{field}:")), "{field}");
        }
    }
}
