"""`up`: start everything, keep it running, and stop it in order."""

import io
import json
import os
import shutil
import signal
import sys
import time
from contextlib import ExitStack, suppress

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connections, transaction

from lottery.accounts.models import Organisation
from lottery.people.organisations import is_set_up
from lottery.site.backups.handover import Handover
from lottery.site.database.cluster import Cluster
from lottery.site.database.opening import database
from lottery.site.folder import DataFolder
from lottery.site.health import troubles
from lottery.site.launcher import checks, children, parts
from lottery.site.launcher.children import Child
from lottery.site.launcher.listening import Listening
from lottery.site.options import applying
from lottery.web.address import public_reach

DEMO_COMMANDS = ("demo_accounts", "demo_lottery", "demo_story", "demo_books", "demo_games")
CLOCK_SLACK_SECONDS = 60


def say(words: str) -> None:
    """The night must go on though the terminal has closed, or the log's disk is full."""
    with suppress(OSError):
        print(words, flush=True)


class Launcher:
    def __init__(self, *, host: str | None, port: int, demo: bool) -> None:
        self.host, self.port, self.demo = host, port, demo
        self.folder = DataFolder.chosen()
        self._troubled = False
        self._handover = Handover()

    def run(self) -> None:
        _stop_on_signals()
        with suppress(KeyboardInterrupt), checks.sole_use(self.folder), ExitStack() as stack:
            if children.end_all(self.folder):
                say("Stopped what an earlier run had left behind.")
            self.listening = Listening(self.host, self.port)
            checks.require_room(self.folder)
            say(f"Starting, with the data in {self.folder.path}")
            cluster = stack.enter_context(database(create=True, any_schema=True))
            stack.callback(children.end_all, self.folder)
            welcome = self._prepare()
            running = self._start_children()
            self._wait_for(running[0])
            say(welcome)
            applying.follow()
            self._watch(running, cluster)
        say("Stopped. Everything is saved.")

    def _choose_address(self) -> None:
        if problem := self.listening.move():
            say(problem)

    def _child(self, name: str, command: list[str]) -> Child:
        given = {
            children.MARK: str(self.folder.path),
            "CHASE_DATA_DIR": str(self.folder.path),
            "CHASE_STATIC_ROOT": str(self.folder.static),
        }
        return Child(name, command, {**os.environ, **given, **self.listening.environment})

    def _prepare(self) -> str:
        shutil.rmtree(self.folder.static, ignore_errors=True)
        collect = ["collectstatic", "--noinput", "-v0", "--ignore", "rest_framework"]
        static = self._child("static files", [sys.executable, "-m", "lottery.site", *collect])
        call_command("migrate", verbosity=0)
        applying.refresh()
        self._choose_address()
        applying.refresh()
        if self.demo:
            _add_sample_data()
        troubles.note_worker()
        self._handover.after_a_stop(is_set_up=is_set_up())
        welcome = self._welcome()
        connections.close_all()
        if static.process.wait():
            raise CommandError("The pages' styles and scripts could not be prepared: see above.")
        return welcome

    def _welcome(self) -> str:
        lines = ["", f"Chase the Ace is running at {settings.PUBLIC_URL}/"]
        if public_reach() == "machine":
            lines += ["Only this computer can open it. /wifi/ there says how to let phones in."]
        elif public_reach() == "hall":
            lines += ["Phones on the same Wi-Fi can open it."]
        if self.listening.local_url != settings.PUBLIC_URL:
            lines += [f"On this computer it is also at {self.listening.local_url}/"]
        if self.demo and (saved := self.folder.read(self.folder.demo)):
            lines += ["", "Sign in to the sample data:"]
            for role, user in json.loads(saved)["users"].items():
                lines += [f"  {role:<9} {user['email']:<32} password: {user['password']}"]
        link = io.StringIO()
        call_command("setup_link", stdout=link)
        notes = [link.getvalue().strip(), *(trouble.words for trouble in troubles.at_start())]
        return "\n\n".join(["\n".join(lines), *filter(None, notes), "Press Ctrl-C to stop."])

    def _start_children(self) -> list[Child]:
        parts.allow_many_connections()
        self._wipe_broker()
        return [
            self._web_server(),
            self._child("worker", parts.worker()),
            self._child("scheduler", parts.beat()),
        ]

    def _web_server(self) -> Child:
        return self._child("web server", parts.web(self.listening.host, self.port))

    def _wipe_broker(self) -> None:
        """It holds nothing that matters, and half a file in it would stop the worker."""
        shutil.rmtree(self.folder.broker, ignore_errors=True)

    def _wait_for(self, web: Child) -> None:
        while web.process.poll() is None:
            if checks.answers(checks.local_host(self.listening.host), self.port):
                return
            time.sleep(0.1)
        raise CommandError("The web server could not start: see above.")

    def _watch(self, running: list[Child], cluster: Cluster | None) -> None:
        offset = time.time() - time.monotonic()
        while True:
            time.sleep(0.5)
            before, offset = offset, time.time() - time.monotonic()
            if before - offset > CLOCK_SLACK_SECONDS:
                say(troubles.clock_words(before - offset))
            try:
                self._revive(running, cluster)
                if self._handover.is_asked():
                    self._restore(running)
                self._follow_wifi(running)
                self._troubled = False
            except (CommandError, OSError) as error:
                if not self._troubled:
                    say(f"{error}\nThe app will carry on by itself once that is put right.")
                self._troubled = True
                time.sleep(2)

    def _restore(self, running: list[Child]) -> None:
        """The web server stays to show progress. Then all start afresh, with the restored key."""
        say("Restoring the backup that was sent from the browser.")
        web, *others = running
        children.end_all(self.folder, but=web)
        if self._handover.carry_out(say):
            children.end_all(self.folder)
            others.append(web)
        self._wipe_broker()
        for child in others:
            child.process.poll()
            child.start()
        with suppress(CommandError):
            self._wait_for(web)
        self._handover.restarted()

    def _follow_wifi(self, running: list[Child]) -> None:
        if self.listening.should_move():
            say(f"{'Opening' if settings.OPEN_TO_WIFI else 'Closing'} it to the Wi-Fi.")
            running[0].stop()
            try:
                self._choose_address()
            finally:
                running[0] = self._web_server()
        self.listening.note_address()

    def _revive(self, running: list[Child], cluster: Cluster | None) -> None:
        for child in running:
            if child.needs_restart():
                say(f"The {child.name} stopped. Starting it again.")
                if child.name == "worker":
                    self._wipe_broker()
                child.restart()
        if cluster:
            checks.require_room(self.folder)
        if cluster and not cluster.running():
            if not self._troubled:
                say("PostgreSQL stopped. Starting it again.")
            cluster.start()


@transaction.atomic
def _add_sample_data() -> None:
    """One transaction, so that a start which was cut short leaves none and the next adds it all."""
    if not Organisation.objects.filter(is_demo=True).exists():
        say("Adding the sample data.")
        for name in DEMO_COMMANDS:
            call_command(name, stdout=io.StringIO())


def _stop_on_signals() -> None:
    heeded = [signal.SIGINT, signal.SIGTERM]
    # A closed terminal stops it too, except under nohup.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        heeded.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in heeded:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in heeded:
        signal.signal(number, stop)
