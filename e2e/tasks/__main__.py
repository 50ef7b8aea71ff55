"""Usage: ./dev COMMAND

demo         run the operator in a sandbox, with the examples applied
demo --argocd
             run it under Argo CD, and turn a Git commit into a bucket
test         run the linters and every test
lint         run the linters
generate     write the CRDs, the kustomize manifests and the API reference
schemas [--hold TYPE...]
             rewrite the bundle of AWS's schemas from the pinned package
check-crds [TYPE...]
             have the API server validate the CRD of every Cloud Control type
e2e [ARGS]   build, then run pytest in e2e/ with ARGS; WINDLASS_BIN skips the build
soak [--seed N] [--minutes M]
             put 320 objects through random edits, drift, kills and faults
record-upgrade BINARY
             record what an earlier release leaves behind, for the upgrade test
bench [MEASURE...] [--scale X]
             measure a release build beside OpenTofu; --help lists the measures
"""

import signal
import sys

from bench.command import bench
from sandbox.process import ProcessError
from tasks import checks
from tasks.check_crds import check_crds
from tasks.demo import demo
from tasks.generate import generate
from tasks.schemas import refresh
from tasks.soak import soak


def main(arguments: list[str]) -> None:
    match arguments:
        case ["demo"]:
            demo()
        case ["demo", "--argocd"]:
            demo(with_argocd=True)
        case ["test"]:
            checks.test()
        case ["lint"]:
            checks.lint()
        case ["generate"]:
            generate()
        case ["schemas", *options]:
            refresh(options)
        case ["check-crds", *types]:
            check_crds(types)
        case ["e2e", *pytest_arguments]:
            checks.e2e(pytest_arguments)
        case ["soak", *options]:
            soak(options)
        case ["record-upgrade", binary]:
            checks.record_upgrade(binary)
        case ["bench", *options]:
            bench(options)
        case ["help" | "-h" | "--help"]:
            print(__doc__)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    # Every way of being told to stop unwinds the stack, which ends the child processes.
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, signal.default_int_handler)
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except (ProcessError, TimeoutError) as error:
        sys.exit(f"./dev: {error}")
