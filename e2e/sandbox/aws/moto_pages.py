"""Cuts moto's lists into pages of the account's `page_size`, by botocore's paginators."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from botocore.loaders import Loader

from sandbox.aws import encode, moto_bridge
from sandbox.aws.messages import Reply
from sandbox.aws.world import Invocation
from sandbox.records import Json


def shortened(call: Invocation, answer: Callable[[Invocation], Reply]) -> Reply:
    settings = call.settings.copy()
    size = settings.pop("page_size", None)
    paging = size and _paginators(call.operation.service).get(call.operation.name)
    if not size or not paging or not isinstance(paging["result_key"], str):
        return answer(call)
    params = dict(call.params)
    token = params.pop(paging["input_token"], None)
    size = params.pop(paging.get("limit_key", ""), size)
    world = replace(call.world, settings={call.account: settings})
    whole = moto_bridge.with_params(replace(call, world=world), params)
    result = moto_bridge.result_of(whole, answer(whole))
    page, token = call.page(result.get(paging["result_key"], []), token, size)
    result |= {paging["result_key"]: page, paging["output_token"]: token}
    if flag := paging.get("more_results"):
        result[flag] = token is not None
    return encode.success(call.operation, result)


@cache
def _paginators(service: str) -> Json:
    found: Json = Loader().load_service_model(service, "paginators-1")["pagination"]
    return found
