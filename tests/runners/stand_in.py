"""Stands in for the worker: evaluates each line as Python, and answers with the value or the error."""

import argparse
import json
import os  # noqa: F401
import socket  # noqa: F401
import subprocess
import sys
import time  # noqa: F401
from pathlib import Path  # noqa: F401

parser = argparse.ArgumentParser()
for option in ("--store", "--scratch", "--shell"):
    parser.add_argument(option)
options, rest = parser.parse_known_args()

if options.shell:
    sys.exit(subprocess.call(["sh", *rest], cwd=options.shell))
for line in sys.stdin:
    try:
        answer = eval(line)
    except OSError as error:
        answer = error.strerror
    print(json.dumps(answer, default=str), flush=True)
