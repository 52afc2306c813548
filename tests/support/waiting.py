import time


def wait_for(condition, seconds=90):
    """The first true value that `condition` returns. The limit allows for compiling on a busy machine."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.05)
    return value
