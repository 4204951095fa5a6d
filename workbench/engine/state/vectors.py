"""Vectors of 64 single-precision numbers, for the learned bots' network.

Interpreted they are NumPy arrays, and compiled they are the processor's vector registers. They
add, subtract and multiply, with each other and with numbers. Every operation is one that IEEE 754
defines exactly, in a fixed order, so every machine gives the same bits at both speeds.
"""

from typing import Any

import numpy as np

from workbench.engine.state.layout import VectorShape

Vector = Any
LANES = VectorShape.lanes


def zeros() -> Vector:
    return np.zeros(LANES, np.float32)


def lane(vectors: Any, row: int, index: int) -> float:
    """One number of one vector in a list."""
    return float(vectors[row, index])


def total(vector: Vector) -> float:
    """The sum of its numbers, by adding half to half."""
    while (half := len(vector) // 2) > 0:
        vector = vector[:half] + vector[half:]
    return float(vector[0])


def where_positive(test: Vector, vector: Vector) -> Vector:
    """`vector` in the lanes where `test` is above zero, and zero in the others."""
    return np.where(test > 0, vector, 0)
