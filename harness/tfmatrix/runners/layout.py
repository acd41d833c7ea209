"""What a worker sees. The paths are the same in every sandbox, because they end up in shared state."""

SCRATCH = "/run/tfmatrix/w"  # short: plugins make their unix sockets in it
# Configurations write to /tmp. It leads to the running task's own folder, which the worker makes and wipes.
TASK_TEMPORARY = f"{SCRATCH}/t/tmp"
STORE = "/run/tfmatrix/store"
SHELL_DIRECTORY = "/run/tfmatrix/repro"
SCRATCH_BYTES = 2 * 2**30
HOSTNAME = "tfmatrix"


def worker_environment(scratch: str) -> dict[str, str]:
    return {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "HOME": scratch,
        "TMPDIR": scratch,
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONSAFEPATH": "1",  # the working directory holds the user's files, and must not be imported from
    }
