"""The kernels' random numbers, in Python's own integers."""

MASK = 2**32 - 1


def _hash(first, second, count):
    bits = (first + count * 0x9E3779B9) & MASK
    bits = ((bits ^ bits >> 16) * 0x7FEB352D ^ second) & MASK
    bits = (bits ^ bits >> 15) * 0x846CA68B & MASK
    return bits ^ bits >> 16


class Dice:
    def __init__(self, stream, episode, identity):
        high, low = divmod(stream.key, 2**32)
        first = _hash(identity * 0x632BE5AB + low, high, episode)
        self.key = first, _hash(first + high, low, identity)

    def bits(self, count):
        return _hash(*self.key, count)

    def point(self, count):
        high, low = divmod(self.bits(count), 2**16)
        return (low - 32767.5) / 32768, (high - 32767.5) / 32768
