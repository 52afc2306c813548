"""The kernels' random numbers, one at a time."""

from numba.extending import register_jitable

MASK = 2**32 - 1


@register_jitable
def _hash(first, second, count):
    bits = (first + count * 0x9E3779B9) & MASK
    bits = ((bits ^ bits >> 16) * 0x7FEB352D ^ second) & MASK
    bits = (bits ^ bits >> 15) * 0x846CA68B & MASK
    return bits ^ bits >> 16


@register_jitable
def key_of(stream_key, episode, identity):
    high, low = divmod(stream_key, 2**32)
    first = _hash(identity * 0x632BE5AB + low, high, episode)
    return first, _hash(first + high, low, identity)


@register_jitable
def bits(key, count):
    return _hash(key[0], key[1], count)


def point(key, count):
    high, low = divmod(bits(key, count), 2**16)
    return (low - 32767.5) / 32768, (high - 32767.5) / 32768
