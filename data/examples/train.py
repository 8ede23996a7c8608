"""Trains a small neural network to tell two spirals apart, in plain Python.

Press Record. The lines with a blue bar beside them are regions, and appear on the timeline.
To time others, such as the loop in update(), select them and press Ctrl+Alt+R.
"""

from __future__ import annotations

import math
import random

from data import Batch, prefetch

STEPS = 8
WIDTHS = [2, 32, 32, 1]
LEARNING_RATE = 0.5

Vector = list[float]
Matrix = list[Vector]


def train(layers: list[Matrix], batch: Batch) -> float:
    activations = [forward(layers, point) for point, _ in batch]
    errors = [values[-1][0] - label for values, (_, label) in zip(activations, batch)]

    gradients = [[[0.0] * len(row) for row in layer] for layer in layers]
    for values, error in zip(activations, errors):
        backward(layers, values, error / len(batch), gradients)

    update(layers, gradients)
    return sum(error * error for error in errors) / len(batch)


def forward(layers: list[Matrix], point: Vector) -> list[Vector]:
    values = [point]
    for layer in layers:
        inputs = [*values[-1], 1.0]
        values.append([math.tanh(sum(w * x for w, x in zip(row, inputs))) for row in layer])
    return values


def backward(layers: list[Matrix], values: list[Vector], error: float, sums: list[Matrix]) -> None:
    errors = [error]
    for depth in reversed(range(len(layers))):
        inputs = [*values[depth], 1.0]
        deltas = [e * (1 - y * y) for e, y in zip(errors, values[depth + 1])]
        for row, delta in zip(sums[depth], deltas):
            row[:] = [total + delta * x for total, x in zip(row, inputs)]
        errors = [sum(w * d for w, d in zip(column, deltas)) for column in zip(*layers[depth])]


def update(layers: list[Matrix], gradients: list[Matrix]) -> None:
    for layer, gradient in zip(layers, gradients):
        for row, slopes in zip(layer, gradient):
            row[:] = [w - LEARNING_RATE * slope for w, slope in zip(row, slopes)]


def main() -> None:
    rng = random.Random(0)
    layers = [
        [[rng.gauss(0, inputs**-0.5) for _ in range(inputs + 1)] for _ in range(outputs)]
        for inputs, outputs in zip(WIDTHS, WIDTHS[1:])
    ]
    for step, batch in enumerate(prefetch(STEPS)):
        loss = train(layers, batch)
        print(f"step {step}: loss {loss:.3f}")


if __name__ == "__main__":
    main()
