"""Takes one task at a time as a line of JSON on standard input, and answers with one line."""

import argparse
import errno
import gc
import os
import queue
import sys
import threading
from pathlib import Path

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.model.radar import SurveyRequest
from tfmatrix.scenario.tasks import RenderRequest, SchemaRequest, TaskReply, WorkerInput
from tfmatrix.support.codec import decode, encode
from tfmatrix.terraform import process
from tfmatrix.worker.execute import Executor


def _read_requests(requests: queue.SimpleQueue[bytes]) -> None:
    """The end of the input means that the host is gone, also in the middle of a task."""
    for line in sys.stdin.buffer:
        requests.put(line)
    process.kill_all()
    os._exit(0)


def _serve(executor: Executor) -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=[requests], daemon=True).start()
    gc.freeze()  # what the imports built never becomes garbage
    while True:
        request = decode(WorkerInput, requests.get()).request
        try:
            if isinstance(request, SchemaRequest):
                reply = executor.read_schema(request.provider)
            elif isinstance(request, SurveyRequest):
                reply = executor.survey(request)
            elif isinstance(request, RenderRequest):
                reply = executor.render(request)
            else:
                reply = executor.execute(request.task, request.blobs)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            reply = TaskReply(disk_full=True)
        sys.stdout.buffer.write(encode(reply) + b"\n")
        sys.stdout.buffer.flush()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--shell", type=Path, help="open a shell on this `tfmatrix repro` directory instead")
    arguments = parser.parse_args()
    authority = arguments.scratch / "ca"
    authority.mkdir(parents=True, exist_ok=True)
    with FakeCloud(authority) as cloud:
        if arguments.shell:
            from tfmatrix.worker.shell import open_shell

            return open_shell(arguments.shell, arguments.store, arguments.scratch, cloud)
        try:
            _serve(Executor(arguments.store, arguments.scratch, cloud))
        finally:
            process.kill_all()
    return 0


if __name__ == "__main__":
    sys.exit(main())
