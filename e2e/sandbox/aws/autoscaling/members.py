"""What has calls of its own: suspended processes, target groups and protected instances."""

from sandbox.aws.autoscaling.state import named
from sandbox.aws.messages import require
from sandbox.aws.world import Invocation

_PROCESSES = {
    *("Launch", "Terminate", "AddToLoadBalancer", "AlarmNotification", "AZRebalance"),
    *("HealthCheck", "InstanceRefresh", "ReplaceUnhealthy", "ScheduledActions"),
}
_MOST_A_CALL = 10


def suspend_processes(call: Invocation) -> None:
    named(call).suspended |= _processes(call)


def resume_processes(call: Invocation) -> None:
    named(call).suspended -= _processes(call)


def attach_load_balancer_target_groups(call: Invocation) -> None:
    require(len(call.params["TargetGroupARNs"]) <= _MOST_A_CALL, "Too many target groups.")
    named(call).target_groups |= checked_target_groups(call)


def detach_load_balancer_target_groups(call: Invocation) -> None:
    group, arns = named(call), set(call.params["TargetGroupARNs"])
    message = "Trying to remove Target Groups that are not part of the group"
    require(arns <= group.target_groups, message)
    group.target_groups -= arns


def set_instance_protection(call: Invocation) -> None:
    instances = {each.id: each for each in named(call).instances}
    for each in call.params["InstanceIds"]:
        require(each in instances, f"The instance {each} is not part of the Auto Scaling group.")
        instances[each].is_protected = call.params["ProtectedFromScaleIn"]


def checked_target_groups(call: Invocation) -> set[str]:
    arns = set(call.params.get("TargetGroupARNs", []))
    message = "Provided Target Groups may not be valid. Please ensure they exist and try again."
    require(arns <= call.elb.groups.keys(), message)
    for arn in arns:
        message = f"Provided Target Group '{arn}' has invalid target type. It must be 'instance'."
        require(call.elb.groups[arn].fields["TargetType"] == "instance", message)
    return arns


def _processes(call: Invocation) -> set[str]:
    """None means all."""
    names = set(call.params.get("ScalingProcesses") or _PROCESSES)
    require(names <= _PROCESSES, f"Valid processes are {sorted(_PROCESSES)}")
    return names
