"""Episodes written by hand, for testing the geometric rules. Points are complex numbers."""

import numpy as np

from simulation.core.episode import Episode

SCENE = {"size": 1000.0, "radius": 27.5, "contact": 55.0, "reach": 165.0, "walls": True, "unit": "mm"}
CENTRE = 500 + 500j


def polar(distance, degrees):
    return distance * np.exp(1j * np.radians(degrees))


def scripted(predators, prey=(CENTRE,), *, facing=0, frames=60, held=slice(0), out=(), **scene):
    """Each robot is a point or a path. Every prey faces `facing` degrees, and is held in the frames `held`."""
    paths = np.array([np.broadcast_to(path, frames) for path in (*predators, *prey)]).T
    headings = np.broadcast_to(polar(1, np.broadcast_to(facing, frames))[:, None], paths.shape)
    caught, gone = np.zeros((2, *paths.shape), bool)
    caught[held, len(predators) :] = True
    gone[:, list(out)] = True
    return Episode(
        kind="scripted",
        scene=SCENE | scene,
        predators=len(predators),
        poses=np.stack([paths.real, paths.imag, headings.real, headings.imag], axis=-1).astype(np.float32),
        channels={"caught": caught, "out": gone},
        score=float(caught.sum()),
        captured=bool(caught.any()),
        outcome="",
    )


def around(*degrees, distance=80, centre=CENTRE):
    """Predators at these bearings from a point. A bearing may be an array, one for each frame."""
    return [centre + polar(distance, bearing) for bearing in degrees]
