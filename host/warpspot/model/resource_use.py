"""What a model asks of a processor, in units that a family's description puts prices on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from warpspot.model.stages.network import Layer


@dataclass
class ResourceUse:
    parts: list[str]  # of the runtime, each a warpspot_PART.c
    tables: list[int] = field(default_factory=list)  # the bytes of each array in flash
    pointers: int = 0  # in flash, beside those
    ram: int = 0  # bytes, on the stack too
    stamps: int = 0  # in RAM, beside those
    stamped_steps: int = 0  # the longest time that a stamp must measure
    work: Counter[str] = field(default_factory=Counter)  # in the worst sample
    answer: Counter[str] = field(default_factory=Counter)  # after a gesture, while samples are missed


def layer_tables(layers: Sequence[Layer]) -> list[int]:
    return [size * len(each.biases) for each in layers for size in (each.padded_inputs, 4)]


def layer_work(layers: Sequence[Layer]) -> Counter[str]:
    return Counter(
        unit=sum(len(each.biases) for each in layers),
        quad=sum(len(each.biases) * each.padded_inputs // 4 for each in layers),
    )
