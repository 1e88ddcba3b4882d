"""Take messages from every partition of the stream, and acknowledge each once it is stored."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from nats.aio.msg import Msg
from nats.js import JetStreamContext
from pydantic import ValidationError

from linkedtv.cluster.stream import ACKNOWLEDGE_SECONDS, FAULTS, MESSAGE, Stream
from linkedtv.events.observations import Observation

Keep = Callable[[Mapping[str, list[Observation]]], object]

_MESSAGES_AT_ONCE = 200
_GATHERING_SECONDS = 0.5
_RETRY_SECONDS = 2
_THREADS = 4

_log = logging.getLogger(__name__)


def consume(stream: Stream, keep: Keep, stopping: Event) -> None:
    """All workers ask every partition, so NATS spreads the messages over those that are alive."""
    with ThreadPoolExecutor(_THREADS) as threads:
        consumer = _Consumer(stream, keep, stopping, threads)

        async def all_partitions() -> None:
            await asyncio.gather(*map(consumer.follow, range(stream.partitions)))

        stream.run(all_partitions())


class _Consumer:
    def __init__(self, stream: Stream, keep: Keep, stopping: Event, threads: ThreadPoolExecutor) -> None:
        self._stream = stream
        self._keep = keep
        self._stopping = stopping
        self._threads = threads

    async def follow(self, partition: int) -> None:
        subscription: JetStreamContext.PullSubscription | None = None
        while not self._stopping.is_set():
            try:
                context = await self._stream.jetstream()
                subscription = subscription or await context.pull_subscribe_bind(
                    str(partition), self._stream.name
                )
                with suppress(TimeoutError):
                    await self._store(await subscription.fetch(_MESSAGES_AT_ONCE, _GATHERING_SECONDS))
            except FAULTS as error:
                _log.warning("the stream does not answer (%s); trying again", type(error).__name__)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _store(self, messages: list[Msg]) -> None:
        storing = asyncio.get_running_loop().run_in_executor(self._threads, self._keep, _read(messages))
        while not (await asyncio.wait([storing], timeout=ACKNOWLEDGE_SECONDS / 3))[0]:
            for message in messages:
                await message.in_progress()
        if error := storing.exception():
            _log.error("events could not be stored, and stay in the stream", exc_info=error)
            await asyncio.sleep(_RETRY_SECONDS)
        for message in messages:
            await (message.nak() if error else message.ack())


def _read(messages: list[Msg]) -> dict[str, list[Observation]]:
    queued: defaultdict[str, list[Observation]] = defaultdict(list)
    for message in messages:
        try:
            viewer, observations = MESSAGE.validate_json(message.data)
            queued[viewer] += observations
        except ValidationError:
            _log.error(
                "message %s of the stream is not one of ours, and is dropped",
                message.metadata.sequence.stream,
            )
    return queued
