"""The order of the test files. Each goes whole to the next free worker."""

# These take longest. One that started late would leave the other workers idle at the end.
FIRST = (
    "resilience/test_every_kind.py",
    "argocd/test_syncs.py",
    "operator/test_lifecycle.py",
    "operator/test_cloud_control_creates.py",
    "commands/test_plan_examples.py",
    "operator/test_chart.py",
    "operator/test_platform.py",
    "moto/test_examples.py",
    "operator/test_fields.py",
    "operator/test_platform_chart.py",
    "operator/test_database_changes.py",
    "operator/test_database_losses.py",
    "operator/test_database_passwords.py",
    "operator/test_certificates.py",
    "resilience/test_database_crashes.py",
    "operator/test_cloud_control_life.py",
    "operator/test_cloud_control_example.py",
    "operator/test_providers.py",
    "operator/test_sweeps.py",
    "operator/test_tenancy.py",
    "operator/test_sharing.py",
    "operator/test_scheduling.py",
    "resilience/test_faults.py",
    "resilience/test_soak.py",
    "recorded/test_operator.py",
    "operator/test_events.py",
    "recorded/test_import.py",
    "operator/test_leadership.py",
    "operator/test_manners.py",
    "commands/test_import.py",
    "operator/test_load_balancer.py",
    "operator/test_ownership.py",
    "operator/test_kinds.py",
    "operator/test_route53.py",
    "operator/test_stale_reads.py",
    "operator/test_shards.py",
    "operator/test_rename.py",
    "operator/test_upbound.py",
    "resilience/test_crashes.py",
    "upgrade/test_upgrade.py",
    "real/test_real.py",
    "operator/test_references.py",
    "operator/test_provider_config.py",
    "operator/test_protection.py",
    "operator/test_succession.py",
    "operator/test_installation.py",
)
# These folders' files are short, so they fill the gaps at the end.
LAST = ("harness", "gateway")


def scheduled(tests):
    def rank(test):
        folder = test.path.parent.name
        file = f"{folder}/{test.path.name}"
        return FIRST.index(file) if file in FIRST else len(FIRST) + (folder in LAST)

    return sorted(tests, key=rank)
