"""Makes batches of points on two spirals, on a thread of its own."""

from __future__ import annotations

import math
import random
import threading
import time
from collections.abc import Iterator
from queue import Queue

BATCH_SIZE = 96
DISK_LATENCY = 0.008

Batch = list[tuple[list[float], float]]


def load_batch(rng: random.Random) -> Batch:
    time.sleep(DISK_LATENCY)
    batch = []
    for _ in range(BATCH_SIZE):
        label, angle = rng.choice([-1.0, 1.0]), rng.uniform(0.5, 4)
        radius = label * angle / 4
        batch.append(([radius * math.cos(angle), radius * math.sin(angle)], label))
    return batch


def prefetch(count: int) -> Iterator[Batch]:
    ready: Queue[Batch] = Queue(maxsize=1)

    def produce() -> None:
        rng = random.Random(1)
        for _ in range(count):
            ready.put(load_batch(rng))

    threading.Thread(target=produce, name="loader", daemon=True).start()
    for _ in range(count):
        yield ready.get()
