"""One Celery worker for each queue, so that no kind of work waits for another's threads or GIL.

They are forked from one loaded program, and so share its start-up time and most of its memory.
"""

import gc
import multiprocessing
import os
import signal
import sys
import time

from django.urls import get_resolver

from lottery.site.celery import QUEUES, app


def run() -> None:
    app.loader.import_default_modules()
    # Mail holds links, and the first that is made imports every page.
    get_resolver().reverse_dict  # noqa: B018
    # Or each worker's collector would write to, and so copy, all that they share.
    gc.freeze()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    forking = multiprocessing.get_context("fork")
    while True:
        running = {worker.name for worker in multiprocessing.active_children()}
        for queue in QUEUES.keys() - running:
            # As daemons, they are asked to stop when this process does.
            forking.Process(name=queue, target=_work, args=[queue], daemon=True).start()
        time.sleep(2)


def _work(queue: str) -> None:
    os.nice(QUEUES[queue].niceness)
    # Celery says there that it is stopping. Logs go to standard error.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    own = [f"--queues={queue}", f"--hostname={queue}@%h", f"--concurrency={QUEUES[queue].threads}"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=threads", *own, *alone])


if __name__ == "__main__":
    run()
