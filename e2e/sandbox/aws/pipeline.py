"""The life of a call: decode, record, authenticate, apply the tests' rules, act."""

import json
import random
import time
import traceback
from collections import defaultdict
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from threading import Lock

from sandbox.aws import decode, dispatch, encode, faults, reproducible
from sandbox.aws.elbv2 import snapshot
from sandbox.aws.interference import Rule, catch
from sandbox.aws.lag import History
from sandbox.aws.messages import AwsError, Reply, Request
from sandbox.aws.moto_bridge import MOTO_SERVICES
from sandbox.aws.rates import RateLimits
from sandbox.aws.resources import resource_of
from sandbox.aws.signature import Signature
from sandbox.aws.sqs.receiving import await_message, seconds_to_wait
from sandbox.aws.trail.recorder import Recorder
from sandbox.aws.world import Invocation, World
from sandbox.records import FAULTS, WRITE_HEADER, Call, Json, Routing


class Pipeline:
    def __init__(self) -> None:
        # moto is not thread-safe, so calls act one at a time. A held call waits without the lock.
        self.lock = Lock()
        self.world = World()
        self.calls: list[Call] = []
        self.calls_by_account: dict[str, list[Call]] = defaultdict(list)
        self.rules: list[Rule] = []
        self.routing: dict[str, list[Routing]] = defaultdict(list)
        # By account: each write's sequence number, and the state that it left, as JSON.
        self.snapshots: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.recorder = Recorder()
        self._history = History()
        self._rates = RateLimits()

    def answer(self, request: Request) -> Reply | None:
        """None means that the connection is to be reset."""
        signature = Signature.of(request)
        try:
            with self.lock:
                operation = decode.identify(request, signature)
        except AwsError as error:
            return encode.failure(None, error)
        caller = self.world.identities.claimed_by(signature)
        region = signature.region if signature else "us-east-1"
        invocation = Invocation(self.world, request, operation, caller, region, {})
        call = self._record(invocation, signature)
        try:
            self._admit(invocation, signature, call)
            rule = self.disturb(call)
            if call.fault in ("hang", "reset"):
                return None
            if call.operation == "ReceiveMessage" and call.fault in (None, "lose-reply"):
                self._long_poll(invocation)
                # The messages that it took would stay hidden from the next poll.
                if request.is_abandoned():
                    return None
            with self.lock:
                reply = self.recorder.watch(invocation, lambda: self._act(invocation, call, rule))
        except AwsError as error:
            reply = encode.failure(operation, error)
        except Exception as error:
            traceback.print_exc()
            reply = encode.failure(operation, AwsError("SandboxBug", repr(error), 500))
        return self.deliver(call, reply)

    def enter(self, call: Call) -> None:
        """Numbers the call and keeps it. The caller holds the lock."""
        call.sequence = len(self.calls) + 1
        self.calls.append(call)
        self.calls_by_account[call.account].append(call)

    def disturb(self, call: Call) -> Rule | None:
        """Waits out any hold or hang, and returns the rule that has set `call.fault`."""
        self._hold(call, "hold-before")
        with self.lock:
            rule = catch(self.rules, call, "fail", "ignore", "chaos", *FAULTS)
        if rule and call.fault == "hang":
            rule.removed.wait(rule.hang_seconds)
        return rule

    def deliver(self, call: Call, reply: Reply) -> Reply | None:
        self._hold(call, "hold-after")
        with self.lock:
            call.status, call.error = reply.status, reply.error
        if call.write:
            reply.headers[WRITE_HEADER] = call.operation
        return None if call.fault == "lose-reply" else reply

    def _record(self, invocation: Invocation, signature: Signature | None) -> Call:
        agent = invocation.request.headers.get("User-Agent", "")
        with self.lock:
            call = Call(
                sequence=0,
                time=time.monotonic(),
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
                call.resource = resource_of(call.service, call.params)
            self.enter(call)
        return call

    def _admit(self, invocation: Invocation, signature: Signature | None, call: Call) -> None:
        request, operation = invocation.request, invocation.operation
        if operation.name != "AssumeRoleWithWebIdentity":
            self.world.identities.verify(request, signature, operation.dialect)
        # Parameters that could not be read are read again, this time to report why.
        invocation.params = call.params or decode.parameters(request, operation)

    def _hold(self, call: Call, effect: str) -> None:
        with self.lock:
            rule = catch(self.rules, call, effect)
        if rule:
            rule.removed.wait()

    def _long_poll(self, invocation: Invocation) -> None:
        with self.lock:
            decode.check_constraints(invocation.operation, invocation.params)
            seconds = seconds_to_wait(invocation)
        await_message(invocation, seconds)

    def _act(self, invocation: Invocation, call: Call, rule: Rule | None) -> Reply:
        fresh = random.getrandbits(48), time.time()
        call.seed, call.date = invocation.settings.get("replaying") or fresh
        reproducible.begin_call(call.seed, call.date)
        if rule and call.fault == "ignore":
            return dispatch.pretend(invocation)
        if rule and call.fault != "lose-reply":
            raise faults.error_for(invocation, call, rule)
        by_operator = call.source == "operator"
        if by_operator and invocation.settings["enforce_rates"] and not self._rates.admit(call):
            call.fault = call.fault or "rate-limit"
            raise faults.throttling(invocation.operation)
        if call.write:
            if by_operator:
                invocation = replace(invocation, past=self._history.stale_world(invocation))
            self._history.remember(invocation)
        elif by_operator and call.service in MOTO_SERVICES:
            return self._read_from_moto(invocation, call)
        elif by_operator and (past := self._history.stale_world(invocation)):
            call.fault = call.fault or "lag"
            invocation = replace(invocation, world=past)
        reply = self._perform(invocation, call)
        if call.write and call.service == "elbv2" and invocation.settings.get("record_snapshots"):
            state = snapshot.of(invocation.elb) | {"after": f"{call.operation} {call.resource}"}
            self.snapshots[call.account].append((call.sequence, json.dumps(state, default=str)))
        return reply

    def _read_from_moto(self, invocation: Invocation, call: Call) -> Reply:
        if stale := self._history.stale_reply(invocation):
            call.fault = call.fault or "lag"
            return stale
        try:
            reply = dispatch.perform(invocation)
        except AwsError as error:
            reply = encode.failure(invocation.operation, error)
        self._history.remember_reply(invocation, reply)
        return reply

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
