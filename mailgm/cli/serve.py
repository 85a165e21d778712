"""`mailgm serve`: running the judge until it is stopped."""

import asyncio
import gc
import logging
import signal
from pathlib import Path

import click

from mailgm.cli._judge import configured_services, run_judge
from mailgm.cli._terminal import start_logging
from mailgm.service import Judge

log = logging.getLogger(__name__)

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


@click.command("serve")
@click.pass_obj
def command(config_path: Path) -> None:
    """Receive, adjudicate and send until stopped."""
    start_logging(logging.INFO)
    with configured_services(config_path) as services:
        if not (services.config.imap or services.config.listen):
            log.warning("There is no [imap] or [listen] section, so letters can come only through `mailgm deliver`.")
        run_judge(services, None, _serve)
    log.info("Stopped.")


async def _serve(judge: Judge) -> None:
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop_signal, judge.stop.set)

    def on_ready() -> None:
        # What has been loaded by now stays for good, and needn't be searched for cycles again and again.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        listening = f", listening on port {judge.listener.port}" if judge.listener else ""
        log.info("Serving as %s%s.", judge.services.config.judge.address, listening)

    await judge.serve(on_ready)
