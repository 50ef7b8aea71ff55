"""The life of a call: decode, record, authenticate, apply the tests' rules, act."""

import traceback
from collections import defaultdict
from contextlib import suppress
from copy import deepcopy
from threading import Lock

from sandbox.aws import decode, dispatch, encode
from sandbox.aws.identity import denial
from sandbox.aws.interference import Rule, catch
from sandbox.aws.messages import AwsError, Reply, Request
from sandbox.aws.signature import Signature
from sandbox.aws.world import Invocation, World
from sandbox.records import Call, Json, Routing


class Pipeline:
    def __init__(self) -> None:
        # moto is not thread-safe, so calls act one at a time. A held call waits without the lock.
        self.lock = Lock()
        self.world = World()
        self.calls: list[Call] = []
        self.rules: list[Rule] = []
        self.routing: dict[str, list[Routing]] = defaultdict(list)

    def answer(self, request: Request) -> Reply:
        signature = Signature.of(request)
        try:
            with self.lock:
                operation = decode.identify(request, signature)
        except AwsError as error:
            return encode.failure("query", error)
        caller = self.world.identities.claimed_by(signature)
        region = signature.region if signature else "us-east-1"
        invocation = Invocation(self.world, request, operation, caller, region, {})
        call = self._record(invocation, signature)
        try:
            self._admit(invocation, signature, call)
            self._hold(call, "hold-before")
            with self.lock:
                reply = self._act(invocation, call)
        except AwsError as error:
            reply = encode.failure(operation.protocol, error)
        except Exception as error:
            traceback.print_exc()
            reply = encode.failure(operation.protocol, AwsError("SandboxBug", repr(error), 500))
        self._hold(call, "hold-after")
        with self.lock:
            call.status, call.error = reply.status, reply.error
        return reply

    def _record(self, invocation: Invocation, signature: Signature | None) -> Call:
        agent = invocation.request.headers.get("User-Agent", "")
        with self.lock:
            call = Call(
                sequence=len(self.calls) + 1,
                account=invocation.account,
                access_key=signature.access_key if signature else "",
                region=invocation.region,
                service=invocation.operation.service,
                operation=invocation.operation.name,
                write=invocation.operation.is_write,
                params={},
                resource="",
                source="operator" if "aws-sdk-rust" in agent else "test",
            )
            # Under the same lock, so that no test sees a call without its parameters.
            with suppress(AwsError):
                call.params = decode.parameters(invocation.request, invocation.operation)
                call.resource = decode.resource_of(call.params)
            self.calls.append(call)
        return call

    def _admit(self, invocation: Invocation, signature: Signature | None, call: Call) -> None:
        request, operation = invocation.request, invocation.operation
        if operation.name != "AssumeRoleWithWebIdentity":
            self.world.identities.verify(request, signature, operation.protocol)
        # Parameters that could not be read are read again, this time to report why.
        invocation.params = call.params or decode.parameters(request, operation)

    def _hold(self, call: Call, effect: str) -> None:
        with self.lock:
            rule = catch(self.rules, call, effect)
        if rule:
            rule.removed.wait()

    def _act(self, invocation: Invocation, call: Call) -> Reply:
        rule = catch(self.rules, call, "deny", "fail", "ignore")
        if rule is None:
            return self._perform(invocation, call)
        if rule.effect == "ignore":
            return dispatch.pretend(invocation)
        if rule.effect == "fail":
            raise AwsError(**rule.error)
        operation = invocation.operation
        action = f"{operation.model.service_model.signing_name}:{operation.name}"
        raise denial(operation.protocol, invocation.caller, action, call.resource)

    def _perform(self, invocation: Invocation, call: Call) -> Reply:
        is_watched = call.source == "operator" and call.service == "elbv2" and call.write
        if not (is_watched and invocation.settings["record_routing"]):
            return dispatch.perform(invocation)
        before = _routing_by_listener(invocation)
        reply = dispatch.perform(invocation)
        self.routing[call.account] += [
            Routing(call.sequence, call.operation, arn, **routing)
            for arn, routing in _routing_by_listener(invocation).items()
            if routing != before.get(arn)
        ]
        return reply


def _routing_by_listener(invocation: Invocation) -> dict[str, Json]:
    region = invocation.elb
    return {
        arn: {
            "port": listener.fields["Port"],
            "rules": [deepcopy(rule.describe()) for rule in region.rules_of(listener)],
            "default_actions": deepcopy(listener.fields["DefaultActions"]),
        }
        for arn, listener in region.listeners.items()
    }
