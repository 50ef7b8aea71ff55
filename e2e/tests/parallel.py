"""Most of a test's time goes on waiting for polls, so trials run in threads, and share it."""

import inspect
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial, wraps
from threading import Lock

import pytest

from sandbox import Operator

TENANTS = ("tenant", "neighbour")


def side_by_side(trials, at_once=None):
    """Runs named functions in threads, and returns their results. Reports every failure."""
    with ThreadPoolExecutor(at_once or len(trials) or 1) as pool:
        futures = {name: pool.submit(trial) for name, trial in trials.items()}
    failures = [
        f"--- {name}\n{_described(error)}"
        for name, future in futures.items()
        if (error := future.exception())
    ]
    if failures:
        pytest.fail("\n".join([f"{len(failures)} of {len(trials)} failed", *failures]), False)
    return {name: future.result() for name, future in futures.items()}


def _described(error):
    # The frames of the thread pool and of libraries say nothing.
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [each for each in told.stack if "/lib/python" not in each.filename]
    return "".join(told.format())


def in_step(trials, **shared):
    """Like `side_by_side`, and gives each trial the `shared` arguments.

    An operator among them is stopped, killed or started only once every trial has asked for it.
    """
    gate = _Gate(len(trials))
    shared |= {k: _Gated(v, gate) for k, v in shared.items() if isinstance(v, Operator)}

    def run(trial):
        try:
            return trial(**shared)
        finally:
            gate.leave()

    return side_by_side({name: partial(run, trial) for name, trial in trials.items()})


def together(test):
    """Runs a test on several kinds in step. Each has its own tenants; other fixtures are shared."""
    wanted = inspect.signature(test).parameters

    @wraps(test)
    def run(kinds, new_tenant, **fixtures):
        def trial(kind, **shared):
            with ExitStack() as stack:
                own = {
                    key: stack.enter_context(new_tenant(kind)) for key in TENANTS if key in wanted
                }
                test(kind=kind, **own, **shared)

        in_step({kind.kind: partial(trial, kind) for kind in kinds}, **fixtures)

    names = ["kinds", "new_tenant", *(each for each in wanted if each not in ("kind", *TENANTS))]
    by_name = inspect.Parameter.KEYWORD_ONLY
    run.__signature__ = inspect.Signature([inspect.Parameter(each, by_name) for each in names])
    return run


class _Gate:
    """A barrier that a party may leave, so that one trial's failure does not hang the others."""

    def __init__(self, parties):
        self._parties, self._lock = parties, Lock()
        self._waiting, self._action, self._result = 0, None, Future()

    def run_once(self, action, *arguments, **options):
        with self._lock:
            self._waiting += 1
            self._action, result = partial(action, *arguments, **options), self._result
            self._open_if_full()
        return result.result()

    def leave(self):
        with self._lock:
            self._parties -= 1
            self._open_if_full()

    def _open_if_full(self):
        if 0 < self._waiting == self._parties:
            try:
                self._result.set_result(self._action())
            except Exception as error:
                self._result.set_exception(error)
            self._waiting, self._result = 0, Future()


class _Gated:
    def __init__(self, operator, gate):
        self._operator, self._gate = operator, gate

    def __getattr__(self, name):
        found = getattr(self._operator, name)
        return partial(self._gate.run_once, found) if name in ("start", "stop", "kill") else found
