"""Pictures of what robots did: an episode's paths, and where each predator stays."""

import math
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Circle, Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from simulation.analysis.figures.rendering import (
    COLOURS,
    INK,
    MUTED,
    NARROW_WIDTH_INCHES,
    new_figure,
    paper_style,
)
from simulation.behaviour.heat_maps import map_extent
from simulation.behaviour.totals import Behaviour
from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.scene import Scene, shortest

BLUE, VERMILION, GREEN, PINK, ORANGE, SKY = COLOURS
PREY_COLOUR = ORANGE
PREDATOR_COLOURS = (BLUE, GREEN, PINK, SKY, VERMILION, MUTED)
# One mid blue from clear to solid, so that one picture serves on a light and on a dark ground.
_HEAT = LinearSegmentedColormap.from_list("heat", ["#1479c900", "#1479c9ff"])
_FAINTEST_SHARE = 1e-4
_PANEL_INCHES = 2.1
_OBSTACLE_FILL = "#c9d0d8"
_SIGNAL_RADII = 0.3  # between one signal's arc and the next


def plot_episode(
    episode: Episode, *, start: int = 0, stop: int | None = None, axes: Axes | None = None
) -> Figure:
    """The robots' paths from frame `start` to before `stop`, with their bodies where the paths end.

    The paths of a prey are dotted where it is held, and arcs round a predator are its last signals. It draws
    on `axes` if given, or else on a new figure.
    """
    poses, caught = episode.poses[start:stop], episode.channels["caught"][start:stop]
    if not len(poses):
        raise ValueError(
            f"The episode has frames 0 to {episode.frames - 1}, and none from {start} to {stop}."
        )
    scene = episode.scene
    with paper_style():
        axes = axes or new_figure(4.2, 4.2).add_subplot()
        outline = _draw_outline(axes, scene)
        before = set(axes.get_children())
        # What juts out over one edge of a wrapped arena comes in by the opposite one.
        laps = (-1, 0, 1) if scene.get("shape") == "wrapped" else (0,)
        shifts = [scene["size"] * complex(x, y) for x, y in product(laps, laps)]
        _draw_obstacles(axes, scene, shifts, outline)
        for robot, path in enumerate(poses.swapaxes(0, 1)):
            is_prey = robot >= episode.predators
            colour = PREY_COLOUR if is_prey else PREDATOR_COLOURS[robot % len(PREDATOR_COLOURS)]
            line = _broken_at_edges(scene, path[:, 0] + 1j * path[:, 1])
            axes.plot(line.real, line.imag, color=colour, linewidth=0.8, alpha=0.7)
            axes.plot(*path[caught[:, robot], :2].T, ".", color=INK, markersize=3, zorder=4)
            signals = (
                ()
                if is_prey or "signals" not in episode.channels
                else episode.channels["signals"][start:stop][-1, robot]
            )
            for shift in shifts:
                _draw_body(axes, path[-1] + (shift.real, shift.imag, 0, 0), scene["radius"], colour)
                _draw_signals(axes, path[-1, :2] + (shift.real, shift.imag), scene["radius"], signals, colour)
            # The prey's name goes below it, as it often ends on top of a predator.
            side, anchor = (-1, "top") if is_prey else (1, "bottom")
            place = (path[-1, 0], path[-1, 1] + side * (1.2 + _SIGNAL_RADII * len(signals)) * scene["radius"])
            axes.text(*place, _name_of(episode, robot), ha="center", va=anchor, zorder=5)
        if len(shifts) > 1:
            for artist in {*axes.lines, *axes.patches} - before:
                artist.set_clip_path(outline)
        if "signals" in episode.channels:
            note = "Arcs are signals, the first innermost; a whole circle is full strength."
            axes.text(0.5, 0, note, transform=axes.transAxes, ha="center", va="bottom", color=MUTED, size=6)
        limits = (-0.04 * scene["size"], 1.04 * scene["size"])
        axes.set(xlim=limits, ylim=limits, aspect="equal", title=episode.outcome)
        axes.set(xlabel=f"x ({scene['unit']})", ylabel=f"y ({scene['unit']})")
        axes.spines[:].set_visible(False)
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def plot_heat_maps(behaviour: Behaviour, *, columns: int = 4, narrow: bool = False) -> Figure:
    """Each predator's share of time in each place around its nearest prey, which faces up.

    A `narrow` figure fits two columns on a phone.
    """
    scene = behaviour.scene
    columns = min(columns, behaviour.predators)
    rows = math.ceil(behaviour.predators / columns)
    shares = behaviour.places / behaviour.frames
    scale = LogNorm(_FAINTEST_SHARE, max(shares.max(), 10 * _FAINTEST_SHARE))
    edge = map_extent(scene)
    with paper_style():
        if narrow:
            figure = new_figure(rows * (0.6 + 2.4 / columns) + 0.9, NARROW_WIDTH_INCHES)
        else:
            figure = new_figure(rows * _PANEL_INCHES + 0.4, columns * (_PANEL_INCHES - 0.25) + 1.1)
        panels = []
        for predator, share in enumerate(shares):
            axes = figure.add_subplot(rows, columns, predator + 1, aspect="equal")
            extent = (-edge, edge, -edge, edge)
            cells = axes.imshow(share, cmap=_HEAT, norm=scale, extent=extent, interpolation="none")
            axes.add_patch(Circle((0, 0), scene["reach"], fill=False, color=MUTED, ls=":", linewidth=0.7))
            _draw_body(axes, (0, 0, 0, 1), scene["radius"], PREY_COLOUR)
            seen = f"on the map {share.sum():.0%}{'' if narrow else ' of the time'}"
            axes.set_title(f"Predator {predator + 1}\n{seen}")
            axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
            axes.yaxis.set_major_locator(MaxNLocator(4, symmetric=True))
            axes.tick_params(labelleft=predator % columns == 0)
            axes.spines[:].set_visible(True)
            panels.append(axes)
        figure.supxlabel(f"To the prey's right ({scene['unit']})")
        figure.supylabel(f"Ahead of the prey ({scene['unit']})")
        percent = FuncFormatter(lambda share, _: f"{100 * share:g}%")
        place: dict[str, Any] = {"location": "top", "pad": 0.06 / rows} if narrow else {"shrink": 0.8 / rows}
        figure.colorbar(cells, ax=panels, label="Time in a cell", format=percent, **place).minorticks_off()
    return figure


def _draw_outline(axes: Axes, scene: Scene) -> Patch:
    size = scene["size"]
    outline = (
        Circle((size / 2, size / 2), size / 2)
        if scene.get("shape") == "round"
        else Rectangle((0, 0), size, size)
    )
    outline.set(fill=False, color=MUTED, linestyle="-" if scene["walls"] else "--")
    return axes.add_patch(outline)


def _draw_obstacles(axes: Axes, scene: Scene, shifts: list[complex], outline: Patch) -> None:
    for shift, (x, y, radius) in product(shifts, scene.get("discs", ())):
        axes.add_patch(Circle((x + shift.real, y + shift.imag), radius, color=_OBSTACLE_FILL)).set_clip_path(
            outline
        )
    for x, y, to_x, to_y in scene.get("segments", ()):
        axes.plot([x, to_x], [y, to_y], color=MUTED, linewidth=1.5)


def _broken_at_edges(scene: Scene, points: Array) -> Array:
    """A step over a wrapped arena's edge goes out by it and, after a gap of NaN, comes in by the opposite one."""
    steps = shortest(scene, np.diff(points))
    over = np.flatnonzero(abs(steps - np.diff(points)) > scene["size"] / 2)
    detours = [points[over] + steps[over], np.full(len(over), np.nan), points[over + 1] - steps[over]]
    return np.insert(points, np.repeat(over + 1, len(detours)), np.ravel(detours, order="F"))


def _name_of(episode: Episode, robot: int) -> str:
    if robot >= episode.predators:
        return "prey"
    speeds = episode.scene.get("speeds")
    return f"{robot + 1} ({speeds[robot]:g}×)" if speeds else str(robot + 1)


def _draw_signals(axes: Axes, centre: Any, radius: float, strengths: Any, colour: str) -> None:
    for ring, strength in enumerate(strengths, 1):
        if strength > 0:
            across = 2 * radius * (1 + _SIGNAL_RADII * ring)
            axes.add_patch(
                Arc(centre, across, across, theta1=90 - 359.9 * strength, theta2=90, color=colour, zorder=3)
            )


def _draw_body(axes: Axes, pose: Any, radius: float, colour: str) -> None:
    x, y, cosine, sine = pose
    axes.add_patch(Circle((x, y), radius, color=colour, zorder=3))
    axes.plot([x, x + radius * cosine], [y, y + radius * sine], color=INK, linewidth=0.8, zorder=3)
