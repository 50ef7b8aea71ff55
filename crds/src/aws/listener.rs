//! A load balancer's listeners, with their rules and actions.

use std::collections::BTreeMap;

use super::{ARN, Tags};
use crate::envelope::SecretKeyRef;
use crate::schema::{exactly_one_of, matching, rules, text};

const GROUP_NAME_OR_ARN: &str = r"^([A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?|arn:[^\s]+:targetgroup/[^\s]+)$";
const HTTPS_URL: &str = r"^https://[^\s]+$";

pub(super) const PROTOCOLS: [&str; 6] = ["HTTP", "HTTPS", "TCP", "TLS", "UDP", "TCP_UDP"];

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("(self.protocol in ['HTTPS', 'TLS']) == (has(self.certificateArns) || (has(self.certificateArnRefs) && size(self.certificateArnRefs) > 0))", "certificateArns is required for HTTPS and TLS, unless certificateArnRefs is set. No other protocol takes either"),
        ("self.protocol in ['HTTPS', 'TLS'] || !has(self.sslPolicy)", "sslPolicy needs protocol HTTPS or TLS"),
        ("self.protocol == 'TLS' || !has(self.alpnPolicy)", "alpnPolicy needs protocol TLS"),
        (
            "self.protocol in ['HTTP', 'HTTPS'] || (has(self.defaultAction.forward) && !has(self.rules))",
            "a network listener takes no rules, and its defaultAction must be forward",
        ),
        (
            "self.protocol == 'HTTPS' || (!has(self.defaultAuthenticate) && (!has(self.rules) || self.rules.all(r, !has(r.authenticate))))",
            "authenticate needs protocol HTTPS",
        ),
        (
            "!has(self.mutualAuthentication) || self.protocol == 'HTTPS' || (self.protocol == 'TLS' && self.mutualAuthentication.mode != 'passthrough')",
            "mutualAuthentication needs protocol HTTPS or TLS, and its mode passthrough needs HTTPS",
        ),
    ])))]
    pub struct Listener {
        /// The port that clients connect to.
        #[schemars(range(min = 1, max = 65535))]
        pub port: i32,
        /// The protocol that clients use.
        #[schemars(extend("enum" = PROTOCOLS))]
        pub protocol: String,
        /// The certificates, followed by those of certificateArnRefs. The first of all is the default; the others are picked by SNI.
        #[schemars(length(min = 1, max = 101), extend("items" = matching(2048, ARN)))]
        pub certificate_arns: Option<Vec<String>>,
        /// The TLS security policy. Default: ELBSecurityPolicy-2016-08.
        #[schemars(length(min = 1, max = 256))]
        pub ssl_policy: Option<String>,
        /// The application protocols that a TLS listener negotiates. Default: None.
        #[schemars(extend("enum" = ["HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", "None"]))]
        pub alpn_policy: Option<String>,
        /// Mutual TLS. Removing it turns it off. Mutual TLS that the spec has never declared stays as it is.
        pub mutual_authentication: Option<MutualAuthentication>,
        /// AWS's own attribute keys, each managed alone. TLS and UDP listeners have none.
        #[schemars(extend("maxProperties" = 100, "additionalProperties" = text(1024)))]
        pub attributes: Option<BTreeMap<String, String>>,
        /// Tags for this listener alone, over the load balancer's. Tags that somebody else has set stay.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256)))]
        pub tags: Option<Tags>,
        /// What happens to a request that matches no rule.
        pub default_action: Action,
        /// Signs the user in, or checks a token, before defaultAction.
        pub default_authenticate: Option<Authenticate>,
        /// Every rule; [] means none. The first match wins, and Windlass assigns the priorities.
        #[schemars(length(max = 500))]
        pub rules: Option<Vec<Rule>>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("self.mode != 'verify' || has(self.trustStoreArn) != has(self.trustStoreName)", "mode verify needs either trustStoreArn or trustStoreName"),
        (
            "self.mode == 'verify' || !(has(self.trustStoreArn) || has(self.trustStoreName) || has(self.ignoreClientCertificateExpiry) || has(self.advertiseTrustStoreCaNames))",
            "a trust store, ignoreClientCertificateExpiry and advertiseTrustStoreCaNames need mode verify",
        ),
    ])))]
    pub struct MutualAuthentication {
        /// verify admits only clients whose certificate the trust store accepts. passthrough hands the certificate to the targets unchecked. Quote "off" in YAML.
        #[schemars(extend("enum" = ["off", "passthrough", "verify"]))]
        pub mode: String,
        /// The ARN of the trust store.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub trust_store_arn: Option<String>,
        /// The name of a trust store in the same account and region, in place of trustStoreArn.
        #[schemars(length(min = 1, max = 32))]
        pub trust_store_name: Option<String>,
        /// Admits clients whose certificate has expired. Default: false.
        pub ignore_client_certificate_expiry: Option<bool>,
        /// Tells clients the names of the trusted certificate authorities. Default: false.
        pub advertise_trust_store_ca_names: Option<bool>,
    }

    pub struct Rule {
        /// The requests that the rule takes: those that meet every field, by any one of its values.
        #[serde(rename = "match")]
        pub match_: Match,
        /// Signs the user in, or checks a token, before the action.
        pub authenticate: Option<Authenticate>,
        /// What happens to those requests.
        pub action: Action,
        /// Rewrites the request before it goes to a target. Transforms that the spec has never declared stay as they are.
        pub transforms: Option<Transforms>,
        /// Tags for this rule alone, over the load balancer's. Tags that somebody else has set stay.
        // With more, checking the keys of every rule would exceed the API server's budget for one CEL rule.
        #[schemars(extend("maxProperties" = 30, "additionalProperties" = text(256)))]
        pub tags: Option<Tags>,
    }

    #[schemars(extend("minProperties" = 1))]
    pub struct Transforms {
        /// Rewrites the path and the query.
        pub url_rewrite: Option<Rewrite>,
        /// Rewrites the Host header.
        pub host_header_rewrite: Option<Rewrite>,
    }

    pub struct Rewrite {
        /// The regular expression to look for.
        #[schemars(length(min = 1, max = 1024))]
        pub regex: String,
        /// What replaces the match. It may name capture groups, such as $1.
        #[schemars(length(max = 1024))]
        pub replace: String,
    }

    #[schemars(extend("minProperties" = 1, "x-kubernetes-validations" = rules(&[(
        "(has(self.hosts) ? size(self.hosts) : 0) + (has(self.paths) ? size(self.paths) : 0) + (has(self.methods) ? size(self.methods) : 0) \
         + (has(self.queries) ? size(self.queries) : 0) + (has(self.sourceIps) ? size(self.sourceIps) : 0) + (has(self.headers) ? size(self.headers) : 0) <= 5",
        "AWS allows five match values in a rule; split it into two rules",
    )])))]
    #[derive(Eq, PartialOrd, Ord)]
    pub struct Match {
        /// Host names, with * and ? as wildcards.
        #[schemars(length(min = 1, max = 5), extend("items" = matching(128, r"^[-A-Za-z0-9.*?_]+$")))]
        pub hosts: Option<Vec<String>>,
        /// Paths, with * and ? as wildcards.
        #[schemars(length(min = 1, max = 5), extend("items" = matching(128, r#"^[-A-Za-z0-9_.$/~"'@:+&*?]+$"#)))]
        pub paths: Option<Vec<String>>,
        /// Regular expressions for the host name, in place of hosts.
        #[schemars(length(min = 1, max = 5), extend("items" = text(128)))]
        pub host_regexes: Option<Vec<String>>,
        /// Regular expressions for the path, in place of paths.
        #[schemars(length(min = 1, max = 5), extend("items" = text(128)))]
        pub path_regexes: Option<Vec<String>>,
        /// HTTP methods, in capitals.
        #[schemars(length(min = 1, max = 5), extend("items" = matching(40, r"^[-A-Z_]+$")))]
        pub methods: Option<Vec<String>>,
        /// Headers, all of which must match.
        #[schemars(length(min = 1, max = 5))]
        pub headers: Option<Vec<HeaderMatch>>,
        /// Query parameters, any of which may match.
        #[schemars(length(min = 1, max = 5))]
        pub queries: Option<Vec<QueryMatch>>,
        /// Further tests of the query, all of which must match.
        #[schemars(length(min = 1, max = 4))]
        pub more_queries: Option<Vec<QueryTest>>,
        /// Client addresses, as CIDR blocks.
        #[schemars(length(min = 1, max = 5), extend("items" = text(64)))]
        pub source_ips: Option<Vec<String>>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct HeaderMatch {
        /// The header's name.
        #[schemars(length(min = 1, max = 40))]
        pub name: String,
        /// Its values, with * and ? as wildcards.
        #[schemars(length(min = 1, max = 5), extend("items" = text(128)))]
        pub values: Option<Vec<String>>,
        /// Regular expressions for its value, in place of values.
        #[schemars(length(min = 1, max = 5), extend("items" = text(128)))]
        pub regexes: Option<Vec<String>>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct QueryTest {
        /// Query parameters, any of which may match.
        #[schemars(length(min = 1, max = 5))]
        pub any_of: Vec<QueryMatch>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct QueryMatch {
        /// The parameter's name. Default: any.
        #[schemars(length(min = 1, max = 128))]
        pub key: Option<String>,
        /// Its value, with * and ? as wildcards.
        #[schemars(length(min = 1, max = 128))]
        pub value: String,
    }

    #[schemars(extend("x-kubernetes-validations" = exactly_one_of(&["forward", "redirect", "fixedResponse"])))]
    pub struct Action {
        /// Sends the request to target groups.
        pub forward: Option<Forward>,
        /// Answers with a redirect.
        pub redirect: Option<Redirect>,
        /// Answers with a fixed body.
        pub fixed_response: Option<FixedResponse>,
    }

    pub struct Forward {
        /// The groups that share the traffic.
        #[schemars(length(min = 1, max = 5))]
        pub target_groups: Vec<WeightedGroup>,
        /// Keeps a client on one group for this long. Default: not at all.
        #[schemars(range(min = 1, max = 604800))]
        pub stickiness_seconds: Option<i32>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct WeightedGroup {
        /// The name of one of this object's targetGroups, or the ARN of a target group that it does not manage.
        #[schemars(length(max = 256), pattern(GROUP_NAME_OR_ARN))]
        pub name: String,
        /// The group's share, against the others' weights. Default: 1.
        #[schemars(range(min = 0, max = 999))]
        pub weight: Option<i32>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "has(self.protocol) || has(self.host) || has(self.port) || has(self.path)",
        "a redirect must change protocol, host, port or path, or it would loop",
    )])))]
    pub struct Redirect {
        /// Default: the request's own.
        #[schemars(extend("enum" = ["HTTP", "HTTPS"]))]
        pub protocol: Option<String>,
        /// May hold #{host}. Default: the request's own.
        #[schemars(length(min = 1, max = 128))]
        pub host: Option<String>,
        /// Default: the request's own.
        #[schemars(range(min = 1, max = 65535))]
        pub port: Option<i32>,
        /// May hold #{host}, #{path} and #{port}. Default: the request's own.
        #[schemars(length(max = 128), pattern("^/"))]
        pub path: Option<String>,
        /// The query, without its question mark. Default: the request's own.
        #[schemars(length(max = 128))]
        pub query: Option<String>,
        /// 301 is permanent, 302 temporary.
        #[schemars(extend("enum" = [301, 302]))]
        pub status_code: i32,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("self.statusCode < 300 || self.statusCode >= 400", "statusCode must be 2xx, 4xx or 5xx; use redirect for 3xx"),
    ])))]
    pub struct FixedResponse {
        /// A 2xx, 4xx or 5xx status.
        #[schemars(range(min = 200, max = 599))]
        pub status_code: i32,
        /// Default: text/plain.
        #[schemars(extend("enum" = ["text/plain", "text/css", "text/html", "application/javascript", "application/json"]))]
        pub content_type: Option<String>,
        /// The body.
        #[schemars(length(max = 1024))]
        pub body: Option<String>,
    }

    #[schemars(extend("x-kubernetes-validations" = exactly_one_of(&["oidc", "cognito", "jwt"])))]
    pub struct Authenticate {
        /// Signs in with an OpenID Connect provider.
        pub oidc: Option<Oidc>,
        /// Signs in with a Cognito user pool.
        pub cognito: Option<Cognito>,
        /// Admits only requests with a valid JSON Web Token. A check that the spec has never declared stays as it is.
        pub jwt: Option<Jwt>,
    }

    pub struct Jwt {
        /// The issuer that a token must name.
        #[schemars(length(min = 1, max = 256))]
        pub issuer: String,
        /// The URL of the keys that sign the tokens.
        #[schemars(length(max = 256), pattern(HTTPS_URL))]
        pub jwks_endpoint: String,
        /// Claims that a token must have. AWS always checks exp, iss, nbf and iat.
        #[schemars(length(max = 10))]
        pub additional_claims: Option<Vec<Claim>>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct Claim {
        /// The claim's name.
        #[schemars(length(min = 1, max = 1024))]
        pub name: String,
        /// How the token writes the claim's value.
        #[schemars(extend("enum" = ["single-string", "string-array", "space-separated-values"]))]
        pub format: String,
        /// The values to check for.
        #[schemars(length(min = 1, max = 10), extend("items" = text(256)))]
        pub values: Vec<String>,
    }

    pub struct Oidc {
        /// The provider's issuer URL.
        #[schemars(length(max = 2048), pattern(HTTPS_URL))]
        pub issuer: String,
        /// The provider's authorization URL.
        #[schemars(length(max = 2048), pattern(HTTPS_URL))]
        pub authorization_endpoint: String,
        /// The provider's token URL.
        #[schemars(length(max = 2048), pattern(HTTPS_URL))]
        pub token_endpoint: String,
        /// The provider's user info URL.
        #[schemars(length(max = 2048), pattern(HTTPS_URL))]
        pub user_info_endpoint: String,
        /// The OAuth client id.
        #[schemars(length(min = 1, max = 2048))]
        pub client_id: String,
        /// The Secret key that holds the OAuth client secret. A new value is sent to AWS when it changes.
        pub client_secret_ref: SecretKeyRef,
        #[serde(flatten)]
        pub session: SignInSession,
    }

    pub struct Cognito {
        /// The user pool's ARN.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub user_pool_arn: String,
        /// The pool's client id.
        #[schemars(length(min = 1, max = 256))]
        pub user_pool_client_id: String,
        /// The pool's domain prefix or host name.
        #[schemars(length(min = 1, max = 256))]
        pub user_pool_domain: String,
        #[serde(flatten)]
        pub session: SignInSession,
    }

    pub struct SignInSession {
        /// The scopes to ask for, separated by spaces. Default: openid.
        #[schemars(length(min = 1, max = 2048))]
        pub scope: Option<String>,
        /// Default: AWSELBAuthSessionCookie.
        #[schemars(length(min = 1, max = 256))]
        pub session_cookie_name: Option<String>,
        /// The session's length in seconds. Default: 604800.
        #[schemars(range(min = 1, max = 604800))]
        pub session_timeout: Option<i64>,
        /// What happens to a user who is not signed in. Default: authenticate.
        #[schemars(extend("enum" = ["authenticate", "allow", "deny"]))]
        pub on_unauthenticated_request: Option<String>,
        /// More query parameters for the authorization request.
        #[schemars(extend("maxProperties" = 10, "additionalProperties" = text(2048)))]
        pub authentication_request_extra_params: Option<BTreeMap<String, String>>,
    }
);

impl Jwt {
    /// Why AWS would refuse it, where the schema cannot tell.
    pub fn fault(&self) -> Option<String> {
        self.additional_claims.iter().flatten().find_map(|Claim { name, format, values }| {
            if ["exp", "iss", "nbf", "iat"].contains(&name.as_str()) {
                return Some(format!("AWS always checks the claim {name}. Remove it from additionalClaims"));
            }
            let has_space = format == "space-separated-values" && values.iter().any(|value| value.contains(' '));
            has_space.then(|| format!("a value of the claim {name} has a space. List each word as a value of its own"))
        })
    }
}

impl Match {
    /// Why AWS would refuse it, where the schema cannot tell.
    pub fn fault(&self) -> Option<String> {
        const MAX_VALUES: usize = 5;
        let headers = || self.headers.iter().flatten();
        let lists = [&self.hosts, &self.paths, &self.host_regexes, &self.path_regexes, &self.methods, &self.source_ips];
        let lists = lists.into_iter().chain(headers().flat_map(|header| [&header.values, &header.regexes]));
        let count = lists.flatten().map(Vec::len).sum::<usize>() + self.query_tests().map(Vec::len).sum::<usize>();
        let mixes = (self.hosts.is_some() && self.host_regexes.is_some())
            || (self.paths.is_some() && self.path_regexes.is_some())
            || headers().any(|header| header.values.is_some() == header.regexes.is_some());
        if !(1..=MAX_VALUES).contains(&count) {
            let remedy = if count == 0 { "Add one" } else { "Split the rule" };
            return Some(format!("has {count} values, and AWS allows 1 to {MAX_VALUES} in a rule. {remedy}"));
        }
        mixes.then(|| {
            "needs either plain values or regular expressions for a host, path or header. Give one of the two".into()
        })
    }

    /// Each list of query parameters of which one must match.
    pub fn query_tests(&self) -> impl Iterator<Item = &Vec<QueryMatch>> {
        self.queries.iter().chain(self.more_queries.iter().flatten().map(|test| &test.any_of))
    }

    pub fn add_query_test(&mut self, any_of: Vec<QueryMatch>) {
        match self.queries {
            None => self.queries = Some(any_of),
            Some(_) => self.more_queries.get_or_insert_default().push(QueryTest { any_of }),
        }
    }
}
