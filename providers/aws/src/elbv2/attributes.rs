//! AWS's default attributes. No call resets one, so a key that is removed from spec is set to these.

use windlass_crds::aws::load_balancer::LoadBalancerType::{self, Application, Network};

use super::model::Shape;

pub const DELETION_PROTECTION: &str = "deletion_protection.enabled";
pub const ACCESS_LOGS: [&str; 3] = ["access_logs.s3.enabled", "access_logs.s3.bucket", "access_logs.s3.prefix"];

/// `None` for a key that stays as it is: deletion protection, and any key not known here.
pub fn balancer_default(key: &str, type_: LoadBalancerType) -> Option<&'static str> {
    Some(match key {
        "access_logs.s3.enabled"
        | "connection_logs.s3.enabled"
        | "health_check_logs.s3.enabled"
        | "routing.http.drop_invalid_header_fields.enabled"
        | "routing.http.preserve_host_header.enabled"
        | "routing.http.x_amzn_tls_version_and_cipher_suite.enabled"
        | "routing.http.xff_client_port.enabled"
        | "waf.fail_open.enabled"
        | "zonal_shift.config.enabled" => "false",
        _ if key.ends_with("_logs.s3.bucket") || key.ends_with("_logs.s3.prefix") => "",
        "client_keep_alive.seconds" => "3600",
        "dns_record.client_routing_policy" => "any_availability_zone",
        "idle_timeout.timeout_seconds" => "60",
        "load_balancing.cross_zone.enabled" if type_ == Network => "false",
        "load_balancing.cross_zone.enabled" | "routing.http2.enabled" => "true",
        "routing.http.desync_mitigation_mode" => "defensive",
        "routing.http.xff_header_processing.mode" => "append",
        "secondary_ips.auto_assigned.per_subnet" => "0",
        _ => return None,
    })
}

pub fn group_default(key: &str, type_: LoadBalancerType, shape: &Shape) -> Option<&'static str> {
    let udp = shape.protocol.contains("UDP");
    Some(match key {
        "deregistration_delay.connection_termination.enabled" if udp => "true",
        "preserve_client_ip.enabled" if udp || shape.target_type == "instance" => "true",
        "deregistration_delay.connection_termination.enabled"
        | "preserve_client_ip.enabled"
        | "proxy_protocol_v2.enabled"
        | "stickiness.enabled" => "false",
        "deregistration_delay.timeout_seconds" => "300",
        "load_balancing.algorithm.anomaly_mitigation" => "off",
        "load_balancing.algorithm.type" => "round_robin",
        "load_balancing.cross_zone.enabled" => "use_load_balancer_configuration",
        "slow_start.duration_seconds" | "target_health_state.unhealthy.draining_interval_seconds" => "0",
        "stickiness.app_cookie.cookie_name" => "",
        "stickiness.app_cookie.duration_seconds" | "stickiness.lb_cookie.duration_seconds" => "86400",
        "stickiness.type" if type_ == Application => "lb_cookie",
        "stickiness.type" => "source_ip",
        _ if key.ends_with(".minimum_healthy_targets.count") => "1",
        _ if key.ends_with(".minimum_healthy_targets.percentage") => "off",
        "target_health_state.unhealthy.connection_termination.enabled" => "true",
        _ => return None,
    })
}
