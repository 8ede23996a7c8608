"""Control flow of many kinds, which prints each step. Random regions are put on its lines."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import enum
import sys

calls = 0


def counted(function):
    """Counts calls."""

    def wrapper(*arguments):
        global calls
        calls += 1
        return function(*arguments)

    print(function.__name__, function.__doc__)
    return wrapper


@counted
def loops(limit):
    """Breaks, continues and falls through."""
    for number in range(limit):
        if number == 1:
            continue
        elif number == 4:
            break
        else:
            print("number", number)
        print("after", number)
    else:
        print("no break")
    while limit > 0:
        limit -= 2
        print("left", limit)
    return sorted(locals())


@counted
def errors(divisor):
    try:
        print("dividing")
        result = 6 // divisor
    except ZeroDivisionError as error:
        print(error, "on line", error.__traceback__.tb_lineno)
        return "failed"
    else:
        print("divided", result)
    finally:
        print("finally", sys.exc_info()[0])
    with contextlib.suppress(KeyError):
        print({}["key"])
    return result


def generator():
    total = 0

    def add(amount):
        nonlocal total
        total += amount

    try:
        while True:
            add((yield total))
    finally:
        print("closed at", total)


async def task(name):
    for turn in range(2):
        print(name, turn)
        await asyncio.sleep(0)
    return name


async def tasks():
    print(await asyncio.gather(task("a"), task("b")))


class Colour(enum.Enum):
    RED = 1
    GREEN = 2


@dataclasses.dataclass
class Point:
    """A point."""

    x: int = 1
    y: int = 2
    __hidden = "mangled"

    def __repr__(self):
        text = f"""{self.x:>{self.y}} # not a comment (
def not_a_function(): {self.__hidden!r}"""
        return text + super().__repr__()[:9]


print(
    loops(3),  # )
    loops(6),
)
print([errors(divisor) for divisor in (0, 2)])
running = generator()
print(next(running), running.send(2), running.send(3))
running.close()
asyncio.run(tasks())
print(list(Colour), Point(), Point.__doc__, Point.__annotations__)
print(calls, __doc__, sorted(globals()))
print("the end")
