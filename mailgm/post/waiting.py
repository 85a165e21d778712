"""A wait that an event can cut short."""

import asyncio


async def first_of(seconds: float, *events: asyncio.Event) -> bool:
    """Wait until one of the events is set or the time is up. Returns whether one was set."""
    waits = [asyncio.ensure_future(event.wait()) for event in events]
    try:
        await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
    return any(event.is_set() for event in events)
