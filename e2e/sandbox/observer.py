"""Watching and disturbing AWS calls, for the whole gateway or for one account."""

from collections.abc import Sequence
from typing import Literal, Unpack

from sandbox.control import Control, Rule
from sandbox.records import FAULTS, Call, Fault, Match

# Longer than the operator waits for an answer.
_HANG_SECONDS = 60


class Observer:
    """Rules touch only the operator's calls. Of several that would answer, the oldest does."""

    def __init__(self, control: Control, scope: Match):
        self._control = control
        self._scope = scope

    def mark(self) -> int:
        """The present moment, for use as `since`."""
        return int(self._control("mark"))

    def calls(
        self,
        since: int = 0,
        *,
        source: Literal["operator", "test"] | None = "operator",
        **match: Unpack[Match],
    ) -> list[Call]:
        """Calls in order of arrival: the operator's, unless `source` says otherwise."""
        found = self._control("calls", since=since, source=source, match=self._scope | match)
        return [Call(**call) for call in found]

    def writes(self, since: int = 0, **match: Unpack[Match]) -> list[Call]:
        """The operator's attempts to change something, refused ones included."""
        match["write"] = True
        return self.calls(since, **match)

    def deny(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Answers as the service does when IAM forbids the call."""
        return self._add("deny", times, match)

    def fail(
        self,
        code: str,
        status: int = 400,
        message: str = "Injected failure.",
        *,
        times: int | None = None,
        **match: Unpack[Match],
    ) -> Rule:
        """Answers with an error, without acting."""
        error = {"code": code, "status": status, "message": message}
        return self._add("fail", times, match, error=error)

    def throttle(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Answers with the service's own code and status for too many calls."""
        return self._add("throttle", times, match)

    def server_error(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Answers with the service's own 500 and 503 in turn, without acting."""
        return self._add("server-error", times, match)

    def expire(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Answers as the service does when the credentials have expired."""
        return self._add("expire", times, match)

    def reset(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Resets the connection, without acting."""
        return self._add("reset", times, match)

    def lose_reply(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Acts, then resets the connection."""
        return self._add("lose-reply", times, match)

    def hang(
        self, seconds: float = _HANG_SECONDS, *, times: int | None = None, **match: Unpack[Match]
    ) -> Rule:
        """Never acts. Says nothing for `seconds`, or until the rule ends, then resets."""
        return self._add("hang", times, match, hang_seconds=seconds)

    def chaos(
        self,
        seed: int,
        rate: float,
        faults: Sequence[Fault] = FAULTS,
        *,
        hang_seconds: float = _HANG_SECONDS,
        **match: Unpack[Match],
    ) -> Rule:
        """Gives a share of the calls one of `faults`. The seed fixes the nth call's fate."""
        odds = {"seed": seed, "rate": rate, "faults": list(faults)}
        return self._add("chaos", None, match, hang_seconds=hang_seconds, **odds)

    def ignore(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Answers success to a write, without acting."""
        match["write"] = True
        return self._add("ignore", times, match)

    def blank(self, *, times: int | None = None, **match: Unpack[Match]) -> Rule:
        """Answers a read with success and nothing in it, as a replica that lags might."""
        match["write"] = False
        return self._add("ignore", times, match)

    def hold(
        self,
        when: Literal["before", "after"] = "before",
        *,
        times: int | None = 1,
        **match: Unpack[Match],
    ) -> Rule:
        """Blocks a call, before or after it acts, until the rule is released."""
        return self._add(f"hold-{when}", times, match)

    def _add(self, effect: str, times: int | None, match: Match, **more: object) -> Rule:
        return Rule(self._control, effect=effect, times=times, match=self._scope | match, **more)
