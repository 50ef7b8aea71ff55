"""Lifecycle rules. They are checked and stored, and never carried out."""

from datetime import time

from sandbox.aws.messages import require
from sandbox.aws.s3.filters import assign_ids, predicates_of, well_formed
from sandbox.aws.world import Invocation
from sandbox.records import Json

_ACTIONS = {
    "Expiration",
    "Transitions",
    "NoncurrentVersionExpiration",
    "NoncurrentVersionTransitions",
    "AbortIncompleteMultipartUpload",
}
_SMALL_OBJECTS = "TransitionDefaultMinimumObjectSize"


def get_bucket_lifecycle_configuration(call: Invocation) -> Json:
    return call.bucket.setting("lifecycle")


def put_bucket_lifecycle_configuration(call: Invocation) -> Json:
    rules = call.params.get("LifecycleConfiguration", {}).get("Rules", [])
    well_formed(1 <= len(rules) <= 1000, "a lifecycle has 1 to 1000 rules")
    assign_ids(rules, "ID")
    for rule in rules:
        _check_rule(rule)
    small_objects = {_SMALL_OBJECTS: call.params.get(_SMALL_OBJECTS, "all_storage_classes_128K")}
    call.bucket.settings["lifecycle"] = {"Rules": rules, **small_objects}
    return small_objects


def delete_bucket_lifecycle(call: Invocation) -> None:
    call.bucket.settings.pop("lifecycle", None)


def _check_rule(rule: Json) -> None:
    predicates = predicates_of(rule)
    require(rule.keys() & _ACTIONS, "At least one action needs to be specified", "InvalidRequest")
    expiration, transitions = rule.get("Expiration", {}), rule.get("Transitions", [])
    if "Expiration" in rule:
        well_formed(len(expiration) == 1, "Expiration takes Days, Date or the delete marker flag")
    if "AbortIncompleteMultipartUpload" in rule or expiration.get("ExpiredObjectDeleteMarker"):
        message = "Uploads and delete markers cannot be selected by tags or object size."
        require(predicates <= {"Prefix"}, message, "InvalidRequest")
    if (abort := rule.get("AbortIncompleteMultipartUpload")) is not None:
        positive = abort.get("DaysAfterInitiation", 0) > 0
        require(positive, "'DaysAfterInitiation' must be a positive integer", "InvalidArgument")
    for transition in transitions:
        well_formed(("Days" in transition) != ("Date" in transition), "give either Days or Date")
    steps = [expiration, *transitions]
    dates = [step["Date"] for step in steps if "Date" in step]
    at_midnight = all(date.time() == time() for date in dates)
    require(at_midnight, "'Date' must be at midnight GMT", "InvalidArgument")
    mixed = dates and any("Days" in step for step in steps)
    require(not mixed, "Found mixed 'Date' and 'Days' based actions", "InvalidRequest")
    _check_schedule(expiration, transitions, "Days")
    noncurrent = rule.get("NoncurrentVersionExpiration", {})
    _check_schedule(noncurrent, rule.get("NoncurrentVersionTransitions", []), "NoncurrentDays")


def _check_schedule(expiration: Json, transitions: list[Json], days: str) -> None:
    classes = [transition.get("StorageClass") for transition in transitions]
    well_formed(all(classes), "a transition needs a StorageClass")
    require(len(set(classes)) == len(classes), "'StorageClass' must differ", "InvalidRequest")
    for transition in transitions:
        least = 30 if transition["StorageClass"] in ("STANDARD_IA", "ONEZONE_IA") else 0
        message = f"'{days}' in Transition action must be greater than or equal to {least}"
        require(transition.get(days, least) >= least, message, "InvalidArgument")
    if days in expiration:
        last = max((transition.get(days, 0) for transition in transitions), default=0)
        message = f"'{days}' in the Expiration action must be greater than {last}"
        require(expiration[days] > last, message, "InvalidArgument")
