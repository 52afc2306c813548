"""Recording from inside a kernel, so that a recorded episode is the very one that was scored."""

import numpy as np

from simulation.lanes import LANES, inline

# A recording is [frames, robots, words of a row, lanes]. This one has no room, so nothing is recorded.
NO_RECORDING = np.empty((0, 0, 0, 0), np.int32)


def empty_recording(kept: np.dtype, frames: int, robots: int, episodes: int) -> tuple[np.ndarray, np.ndarray]:
    """Room for the fields at the start of each robot's row, in as many lanes as the episodes can fill.

    Returns it twice: for the kernel to write, and as [frames, robots] rows to read.
    """
    lanes = max(min(episodes, LANES), 1)
    recording = np.empty((frames, robots, kept.itemsize // (4 * LANES), lanes), np.int32)
    narrow = np.dtype([(name, kept[name].base, (*kept[name].shape[:-1], lanes)) for name in kept.names or ()])
    return recording, np.ndarray((frames, robots), narrow, recording)


@inline
def record_frame(robots: np.ndarray, recording: np.ndarray, frame: int) -> None:
    if frame < len(recording):
        words = robots.view(np.int32)
        row_words = len(words) // len(robots)
        for index in range(len(robots)):
            for word in range(recording.shape[2]):
                source, target = words[index * row_words + word * LANES :], recording[frame, index, word]
                for lane in range(len(target)):
                    target[lane] = source[lane]
