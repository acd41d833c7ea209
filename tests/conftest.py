import os
import signal

from hypothesis import settings

pytest_plugins = ["tests.runners.plugin", "tests.commands.plugin"]

# Tests reach no release source but this channel and the servers that they start. A few also use the
# folders that the user named: see e2e/mirrors.py.
os.environ.setdefault("TFMATRIX_TEST_NAMED_SOURCES", os.environ.get("TFMATRIX_SOURCES", ""))
os.environ["TFMATRIX_SOURCES"] = "conda-forge"
os.environ["TF_CLI_CONFIG_FILE"] = os.devnull  # the developer's registry tokens stay unread

# A suite that was started in the background ignores Ctrl-C, and would hand that down.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Long files go first, so that parallel workers end together."""
    slow, real = ({item.path for item in items if item.get_closest_marker(m)} for m in ("slow", "binaries"))
    items.sort(key=lambda item: (item.path not in slow, item.path not in real))
