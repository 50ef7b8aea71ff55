import pytest

from sandbox import seed
from tests.gateway.support import NOT_FOUND, forward, paths, refused

OIDC = {
    "Issuer": "https://id.test",
    "AuthorizationEndpoint": "https://id.test/auth",
    "TokenEndpoint": "https://id.test/token",
    "UserInfoEndpoint": "https://id.test/user",
    "ClientId": "client",
}


@pytest.fixture
def listener(make):
    return make.listener(make.balancer())


@pytest.fixture
def secure_listener(account, make):
    certificates = [{"CertificateArn": seed.certificate(account)}]
    return make.listener(make.balancer(), Protocol="HTTPS", Port=443, Certificates=certificates)


def describe(elb, arn):
    return elb.describe_listeners(ListenerArns=[arn])["Listeners"][0]


def describe_rule(elb, arn):
    return elb.describe_rules(RuleArns=[arn])["Rules"][0]


def weighted(*pairs):
    groups = [{"TargetGroupArn": arn, "Weight": weight} for arn, weight in pairs]
    return [{"Type": "forward", "ForwardConfig": {"TargetGroups": groups}}]


def redirect(**config):
    return [{"Type": "redirect", "RedirectConfig": {"StatusCode": "HTTP_301", **config}}]


def test_https_needs_a_certificate_that_exists(elb, listener):
    with refused("ValidationError"):
        elb.modify_listener(ListenerArn=listener, Protocol="HTTPS")
    with refused("CertificateNotFound"):
        elb.modify_listener(
            ListenerArn=listener, Protocol="HTTPS", Certificates=[{"CertificateArn": "x"}]
        )


def test_leaving_https_drops_the_policy_and_certificates(elb, secure_listener):
    assert describe(elb, secure_listener)["SslPolicy"] == "ELBSecurityPolicy-2016-08"
    elb.modify_listener(ListenerArn=secure_listener, Protocol="HTTP")
    assert describe(elb, secure_listener).keys().isdisjoint({"SslPolicy", "Certificates"})


def test_extra_certificates_come_and_go_but_the_default_stays(account, elb, secure_listener):
    def listed():
        found = elb.describe_listener_certificates(ListenerArn=secure_listener)["Certificates"]
        return [each["IsDefault"] for each in found]

    extra = [{"CertificateArn": seed.certificate(account)}]
    elb.add_listener_certificates(ListenerArn=secure_listener, Certificates=extra)
    assert listed() == [True, False]
    elb.remove_listener_certificates(ListenerArn=secure_listener, Certificates=extra)
    assert listed() == [True]
    default = describe(elb, secure_listener)["Certificates"]
    with refused("OperationNotPermitted"):
        elb.remove_listener_certificates(ListenerArn=secure_listener, Certificates=default)


def test_a_forward_to_one_group_comes_back_in_both_forms(elb, make, listener):
    group = make.group()
    elb.modify_listener(ListenerArn=listener, DefaultActions=forward(group))
    assert describe(elb, listener)["DefaultActions"] == [
        {
            "Type": "forward",
            "Order": 1,
            "TargetGroupArn": group,
            "ForwardConfig": {
                "TargetGroups": [{"TargetGroupArn": group, "Weight": 1}],
                "TargetGroupStickinessConfig": {"Enabled": False},
            },
        }
    ]


def test_a_rule_can_be_changed_to_a_weighted_forward(elb, make, listener):
    rule, actions = make.rule(listener), weighted((make.group("a"), 90), (make.group("b"), 0))
    elb.modify_rule(RuleArn=rule, Actions=actions)
    (action,) = describe_rule(elb, rule)["Actions"]
    assert action["ForwardConfig"]["TargetGroups"] == actions[0]["ForwardConfig"]["TargetGroups"]
    assert "TargetGroupArn" not in action


def test_an_nlb_takes_only_a_plain_forward_to_a_fitting_group(make):
    nlb, group = make.balancer(Type="network"), make.group(Protocol="TCP")
    for actions, code in [
        (weighted((group, 1)), "ValidationError"),
        (NOT_FOUND, "InvalidLoadBalancerAction"),
        (forward(make.group("web")), "IncompatibleProtocols"),
    ]:
        with refused(code):
            make.listener(nlb, actions, Protocol="TCP")
    listener = make.listener(nlb, forward(group), Protocol="TCP")
    with refused("InvalidConfigurationRequest"):
        make.rule(listener, actions=forward(group))


def test_a_redirect_gains_defaults_and_must_not_loop(elb, make, listener):
    with refused("InvalidLoadBalancerAction"):
        make.rule(listener, actions=redirect(Port="80"))
    rule = describe_rule(elb, make.rule(listener, actions=redirect(Path="/b")))
    assert rule["Actions"][0]["RedirectConfig"] == {
        "Protocol": "#{protocol}",
        "Host": "#{host}",
        "Port": "#{port}",
        "Path": "/b",
        "Query": "#{query}",
        "StatusCode": "HTTP_301",
    }


def test_an_oidc_secret_is_needed_once_and_never_returned(elb, make, secure_listener):
    def login(**secret):
        step = {"Type": "authenticate-oidc", "Order": 1, "AuthenticateOidcConfig": OIDC | secret}
        return [step, NOT_FOUND[0] | {"Order": 2}]

    for actions in (login(), login(UseExistingClientSecret=True)):
        with refused("InvalidLoadBalancerAction"):
            make.rule(secure_listener, actions=actions)
    rule = make.rule(secure_listener, actions=login(ClientSecret="hush"))
    stored = describe_rule(elb, rule)["Actions"][0]["AuthenticateOidcConfig"]
    assert "ClientSecret" not in stored
    assert (stored["Scope"], stored["SessionTimeout"]) == ("openid", 604800)
    elb.modify_rule(RuleArn=rule, Actions=login(UseExistingClientSecret=True))


def test_conditions_come_back_in_both_forms_but_go_in_as_one(elb, make, listener):
    rule = make.rule(listener, Conditions=[{"Field": "path-pattern", "Values": ["/a"]}])
    both = describe_rule(elb, rule)["Conditions"]
    assert both == [paths("/a")[0] | {"Values": ["/a"]}]
    with refused("ValidationError"):
        elb.modify_rule(RuleArn=rule, Conditions=both)


def test_rules_have_limits(make, listener):
    hosts = [{"Field": "host-header", "Values": ["a.test", "b.test", "c.test"]}]
    with refused("ValidationError"):
        make.rule(listener, Conditions=hosts + paths("/a", "/b", "/c"))
    with refused("ValidationError"):
        make.rule(listener, 50_001)
    for priority in range(1, 101):
        make.rule(listener, priority)
    with refused("TooManyRules"):
        make.rule(listener, 101)


def test_priorities_are_judged_on_the_final_order(elb, make, listener):
    first, second = make.rule(listener, 1), make.rule(listener, 2)
    swap = [{"RuleArn": first, "Priority": 2}, {"RuleArn": second, "Priority": 1}]
    with refused("PriorityInUse"):
        make.rule(listener, 2)
    with refused("PriorityInUse"):
        elb.set_rule_priorities(RulePriorities=swap[:1])
    elb.set_rule_priorities(RulePriorities=swap)
    *rules, default = elb.describe_rules(ListenerArn=listener)["Rules"]
    assert [rule["RuleArn"] for rule in rules] == [second, first]
    assert (default["Priority"], default["IsDefault"]) == ("default", True)
    with refused("OperationNotPermitted"):
        elb.delete_rule(RuleArn=default["RuleArn"])
