"""Celery workers for each queue, so that no kind of work waits for another's threads or GIL.

They are forked from one loaded program, and so share its start-up time and most of its memory.
"""

import gc
import os
import signal
import sys
import time
from multiprocessing import get_context
from multiprocessing.process import BaseProcess

# Before the fork, or each worker would load its own copy.
import celery.apps.worker
import celery.bin.celery  # noqa: F401
from django.urls import get_resolver

from lottery.site.celery import QUEUES, app


def run() -> None:
    gc.disable()
    app.loader.import_default_modules()
    # Mail holds links, and the first that is made imports every page.
    get_resolver().reverse_dict  # noqa: B018
    # Or each worker's collector would write to, and so copy, all that they share.
    gc.freeze()
    gc.enable()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    wanted = [(queue, n + 1) for queue in QUEUES for n in range(QUEUES[queue].processes)]
    workers = {which: _start(*which) for which in wanted}
    while True:
        time.sleep(1)
        for which, worker in workers.items():
            # One that gave up has said why. One that was killed, as for its memory, is replaced.
            if worker.exitcode and worker.exitcode > 0:
                sys.exit(worker.exitcode)
            if not worker.is_alive():
                workers[which] = _start(*which)


def _start(queue: str, number: int) -> BaseProcess:
    # As a daemon, it is asked to stop when this process does.
    worker = get_context("fork").Process(
        target=_work, args=[queue, f"{queue}-{number}"], daemon=True
    )
    worker.start()
    return worker


def _work(queue: str, name: str) -> None:
    os.nice(QUEUES[queue].niceness)
    # Celery says there that it is stopping. Logs go to standard error.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    own = [f"--queues={queue}", f"--hostname={name}@%h", f"--concurrency={QUEUES[queue].threads}"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=threads", *own, *alone])


if __name__ == "__main__":
    run()
