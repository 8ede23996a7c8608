"""Writes traces whose shape is hard on a reader. The hard thing grows with the size."""

import math
import random

EPOCH_MICROSECONDS = 1_750_000_000_000_000
EVENTS_PER_MEGABYTE = 5_000
EVENT = (
    '  {\n    "ph": "X", "cat": "%s", "name": "%s", "pid": %d, "tid": %d,\n'
    '    "ts": %d.%03d, "dur": %d,\n'
    '    "args": {\n      "External id": %d, "correlation": %d, "queued": 0\n    }\n  },\n'
)
HALF = '  {"ph": "%s", "cat": "toplevel", "name": "task_%d", "pid": 1, "tid": %d, "ts": %d},\n'


def format_event(index, time, duration, category="cpu_op", name=None, pid=1, tid=1, correlation=0):
    name = name or f"aten::op_{index % 61}"
    time += EPOCH_MICROSECONDS
    return EVENT % (category, name, pid, tid, time, 250, duration, index, correlation)


def training_event(index, kernel=None):
    """Each three are an operator, its launch and its kernel."""
    step, part = divmod(index, 3)
    if part == 0:
        return format_event(index, step * 20, 15)
    if part == 1:
        launch = {"category": "cuda_runtime", "name": "cudaLaunchKernel", "correlation": step + 1}
        return format_event(index, step * 20 + 2, 5, **launch)
    name = kernel or f"kernel_{step % 53}"
    return format_event(index, step * 20 + 9, 11, "kernel", name, 0, 7, step + 1)


def unsorted(count, megabytes):
    order = list(range(count))
    random.Random(1).shuffle(order)
    return map(training_event, order)


def names(count, megabytes):
    """A million distinct kernels in 1,000 MB."""
    distinct = 1000 * megabytes
    return (training_event(i, f"triton_fused_{i // 3 % distinct}") for i in range(count))


def threads(count, megabytes):
    """100,000 threads in 1,000 MB, whose events are interleaved."""
    choose = random.Random(1).randrange
    return (format_event(i, i * 10, 7, tid=choose(100 * megabytes)) for i in range(count))


def nested(count, megabytes):
    """10,000 deep in 1,000 MB. Children come first, as from a tracer that writes on return."""
    depth = 10 * megabytes
    for tower in range(math.ceil(count / depth)):
        middle = (2 * tower + 1) * (depth + 1)
        for height in range(1, depth + 1):
            yield format_event(tower * depth + height, middle - height, 2 * height)


def pairs(count, megabytes):
    """Begin and end events, on eight threads."""
    for i in range(count):
        yield HALF % ("B", i % 61, i % 8, EPOCH_MICROSECONDS + i * 10)
        yield HALF % ("E", i % 61, i % 8, EPOCH_MICROSECONDS + i * 10 + 7)


SHAPES = {shape.__name__: shape for shape in (unsorted, names, threads, nested, pairs)}


def write(shape, megabytes, path):
    """Returns the number of slices."""
    count = megabytes * EVENTS_PER_MEGABYTE
    with path.open("w") as out:
        out.write('{"traceEvents": [\n')
        out.writelines(SHAPES[shape](count, megabytes))
        out.write(
            '  {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "python"}}\n]}\n'
        )
    return count
