import os
from contextlib import ExitStack

import pytest

from tfmatrix.engine.workers import allow_more_open_files
from tfmatrix.terraform.relay.plugin import Plugin, PluginError


def test_a_greeting_is_read_with_over_a_thousand_files_open(tmp_path):
    program = tmp_path / "provider"
    program.write_text("#!/bin/sh\necho hello\n")
    program.chmod(0o755)
    allow_more_open_files()
    with ExitStack() as stack:
        for _ in range(1024):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        with pytest.raises(PluginError, match="greeted with 'hello'"):
            Plugin(program, tmp_path, {"TMPDIR": str(tmp_path)})
