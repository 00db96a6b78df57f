"""Reading a decimal number from bytes, for the kernels that parse files.

Numba's cache does not watch this file: after changing it, touch the kernels that use it.
"""

import numpy as np

from core.kernel import kernel

POWERS = 10.0 ** np.arange(-350, 309)


@kernel
def parse_number(data: np.ndarray, at: int, end: int, powers: np.ndarray) -> float:
    """NaN if the bytes are no number. Pass `POWERS`."""
    sign = -1.0 if data[at] == ord("-") else 1.0
    at += data[at] == ord("-") or data[at] == ord("+")
    value, digits, exponent, pointed = 0.0, 0, 0, False
    while at < end:
        byte = data[np.uint64(at)]
        if ord("0") <= byte <= ord("9"):
            value, digits, exponent = value * 10 + (byte - 48), digits + 1, exponent - pointed
        elif byte == ord(".") and not pointed:
            pointed = True
        else:
            break
        at += 1
    if digits and at + 1 < end and data[at] | 32 == ord("e"):
        negative, power = data[at + 1] == ord("-"), 0
        at += 2 if at + 2 < end and (negative or data[at + 1] == ord("+")) else 1
        while at < end and ord("0") <= data[at] <= ord("9") and power < 1000:
            power, at = power * 10 + (data[at] - 48), at + 1
        exponent += -power if negative else power
    if digits and at == end:
        return sign * value * powers[min(max(exponent + 350, 0), len(powers) - 1)]
    return np.nan
