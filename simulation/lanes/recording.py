"""Recording from inside a kernel, so that a recorded episode is the very one that was scored."""

import numpy as np

from simulation.lanes import inline


def empty_recording(kept: np.dtype, frames: int, robots: int) -> np.ndarray:
    """Room for the fields at the start of each robot's row. `recording.view(kept)[..., 0]` reads them."""
    return np.empty((frames, robots, kept.itemsize // 4), np.int32)


NO_RECORDING = np.empty((0, 0, 0), np.int32)


@inline
def record_frame(robots: np.ndarray, recording: np.ndarray, frame: int) -> None:
    if frame < len(recording):
        words = robots.view(np.int32)
        row_words = len(words) // len(robots)
        for index in range(len(robots)):
            source, target = words[index * row_words :], recording[frame, index]
            for word in range(len(target)):
                target[word] = source[word]
