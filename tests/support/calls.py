"""Single calls through a model pool, for the back ends' tests."""

import asyncio

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import Message, ModelSpec, Request


class Ear:
    """A listener that keeps what it hears."""

    def __init__(self, streams=False):
        self.streams = streams
        self.partials = []
        self.notices = []

    def partial(self, text):
        self.partials.append(text)

    def waiting(self, notice):
        self.notices.append(notice)


def question(text="Hi", key="game-0", **fields):
    return Request((Message("user", text),), key, **fields)


def served(server, name="tiny", **settings):
    return ModelSpec("openai", name, base_url=server.url, **settings)


def with_pool(job, **options):
    """The result of `await job(pool)`, on a pool that is closed afterwards."""

    async def main():
        pool = ModelPool(**options)
        try:
            return await job(pool)
        finally:
            await pool.close()

    return asyncio.run(main())


def ask(spec, request=None, ear=None, **options):
    return with_pool(
        lambda pool: pool.model(spec).complete(request or question(), ear or Ear()), **options
    )
