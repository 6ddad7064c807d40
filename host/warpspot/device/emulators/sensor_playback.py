"""Motion as an emulated sensor's registers give it; emulators/chip.h reads this."""

import numpy as np
from numpy.typing import NDArray

from warpspot.hardware.sensors import GAIN_ONE, Wiring
from warpspot.model.arrays import Counts
from warpspot.model.contract import to_counts

_SETTINGS_BYTES = 32


def sensor_playback(
    wiring: Wiring, counts: Counts, *, stuck: bool = False, held: NDArray[np.bool_] | bool = False
) -> bytes:
    """The chip's readings that come nearest to the model's `counts`. After each comes whether the button is held."""
    sensor = wiring.sensor
    header = [stuck, sensor.addresses[0], sensor.identity_register, sensor.identities[0], sensor.data_register]
    settings = bytes(byte for setting in wiring.settings for byte in setting).ljust(_SETTINGS_BYTES, b"\0")
    bursts = np.zeros((len(counts), wiring.burst_size + 1), np.uint8)
    bursts[:, -1] = held
    for axis, column in zip(wiring.axes, counts.T, strict=True):
        raw = to_counts(column * (GAIN_ONE / axis.gain))
        bursts[:, axis.high], bursts[:, axis.low] = raw >> 8 & 0xFF, raw & 0xFF
    return bytes([*header, wiring.burst_size, len(wiring.settings)]) + settings + bursts.tobytes()
