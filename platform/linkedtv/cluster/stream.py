"""The stream of observations in NATS JetStream, which replicates it and delivers again what is not acknowledged."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from threading import Thread
from typing import Any

import nats
from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError
from pydantic import TypeAdapter
from tenacity import retry, retry_if_exception_type, wait_fixed

from linkedtv.batches import batches
from linkedtv.cluster.store import share_of
from linkedtv.errors import UnavailableError
from linkedtv.events.observations import Observation

MESSAGE = TypeAdapter(tuple[str, list[Observation]])
"""A viewer's IRI, and some of their observations."""
FAULTS = (NatsError, OSError, TimeoutError)
ACKNOWLEDGE_SECONDS = 10

_PARTITIONS_A_STORE = 4
_MOST_REPLICAS = 3
# NATS takes a megabyte, and an observation with the longest id and context has under 8 kB.
_OBSERVATIONS_A_MESSAGE = 100
_PUBLISHED_AT_ONCE = 200
_REQUEST_SECONDS = 2
# Longer than NATS takes to elect a new leader.
_PATIENCE_SECONDS = 20

_log = logging.getLogger(__name__)
_patiently = retry(
    retry=retry_if_exception_type(FAULTS),
    stop=lambda attempts: (attempts.seconds_since_start or 0) > _PATIENCE_SECONDS,
    wait=wait_fixed(0.25),
    reraise=True,
)


def describe_node(url: str) -> str:
    async def ask() -> str:
        async with await nats.connect(
            url, error_cb=_note, max_reconnect_attempts=1, reconnect_time_wait=0
        ) as client:
            await client.jetstream(timeout=_REQUEST_SECONDS).account_info()
            return f"{place} has JetStream"

    place = url.rpartition("@")[2]
    try:
        return asyncio.run(ask())
    except FAULTS as error:
        raise UnavailableError(
            f"{place} does not answer with JetStream ({error}); start it with JetStream on, or mend `nats_urls`"
        ) from error


async def _note(error: Exception) -> None:
    _log.debug("a NATS node does not answer (%s)", type(error).__name__)


class Stream:
    """A message leaves the stream once a worker has stored it. All of a partition's viewers share a store."""

    def __init__(self, urls: list[str], installation: str, stores: int) -> None:
        self._urls = urls
        self.name = f"linkedtv-{installation}"
        self.partitions = stores * _PARTITIONS_A_STORE
        self._client: Client | None = None
        self._prepared = False
        self._connecting = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def prepare(self) -> None:
        """Wait for the nodes to elect their leader, and make the stream."""
        self.run(_patiently(self.jetstream)())

    def publish(self, observations: dict[str, list[Observation]]) -> None:
        messages = [
            (self._subject(viewer), MESSAGE.dump_json((viewer, part)))
            for viewer, own in observations.items()
            for part in batches(own, _OBSERVATIONS_A_MESSAGE)
        ]
        for group in batches(messages, _PUBLISHED_AT_ONCE):
            self.run(self._publish_all(group))

    def purge(self, viewer_iri: str) -> None:
        """Remove a viewer's waiting events. If that fails, the workers drop them instead."""
        try:
            self.run(self._purge(self._subject(viewer_iri)))
        except UnavailableError:
            _log.warning(
                "the stream did not answer, so a viewer's waiting events stay until a worker drops them"
            )

    def waiting(self) -> int:
        """How many messages are not stored yet."""
        return self.run(self._waiting())

    def run[Result](self, work: Coroutine[Any, Any, Result]) -> Result:
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except FAULTS as error:
            raise UnavailableError(
                f"the event stream does not answer ({error or 'no reply'}); check the NATS nodes, and send again"
            ) from error

    async def jetstream(self) -> JetStreamContext:
        """Connects, and makes the stream and its consumers, on first use."""
        async with self._connecting:
            if self._client is None or self._client.is_closed:
                self._client = await self._connect()
            context = self._client.jetstream(timeout=_REQUEST_SECONDS)
            if not self._prepared:
                await self._prepare(context)
                self._prepared = True
            return context

    def close(self) -> None:
        if self._client:
            self.run(self._client.close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _subject(self, viewer_iri: str) -> str:
        return f"{self.name}.{share_of(viewer_iri, self.partitions)}.{viewer_iri.rpartition('/')[2]}"

    async def _connect(self) -> Client:
        # Once it is connected, the client moves to another node by itself, for as long as it takes.
        connecting = nats.connect(
            self._urls,
            error_cb=_note,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.5,
            ping_interval=5,
        )
        return await asyncio.wait_for(connecting, _REQUEST_SECONDS * len(self._urls))

    async def _prepare(self, context: JetStreamContext) -> None:
        try:
            consumers = (await context.stream_info(self.name)).state.consumer_count
        except NotFoundError:
            consumers = 0
            await context.add_stream(
                name=self.name,
                subjects=[f"{self.name}.*.*"],
                retention=api.RetentionPolicy.WORK_QUEUE,
                storage=api.StorageType.FILE,
                num_replicas=min(len(self._urls), _MOST_REPLICAS),
            )
        for partition in range(self.partitions) if consumers < self.partitions else ():
            await context.add_consumer(
                self.name,
                durable_name=str(partition),
                filter_subject=f"{self.name}.{partition}.*",
                ack_policy=api.AckPolicy.EXPLICIT,
                ack_wait=ACKNOWLEDGE_SECONDS,
                max_ack_pending=10_000,
            )

    async def _publish_all(self, messages: list[tuple[str, bytes]]) -> None:
        outcomes = await asyncio.gather(
            *(self._publish(*message) for message in messages), return_exceptions=True
        )
        for fault in filter(None, outcomes):
            raise fault

    @_patiently
    async def _publish(self, subject: str, body: bytes) -> None:
        """A repeat is harmless, as each observation already has its name."""
        await (await self.jetstream()).publish(subject, body)

    async def _purge(self, subject: str) -> None:
        """One by one, as NATS 2.9 skips other viewers' waiting messages after purging a subject."""
        context = await self.jetstream()
        with suppress(NotFoundError):
            while sequence := (await context.get_last_msg(self.name, subject)).seq:
                await context.delete_msg(self.name, sequence)

    async def _waiting(self) -> int:
        return (await (await self.jetstream()).stream_info(self.name)).state.messages
