"""The look of every figure, and its files. matplotlib is imported only when something is drawn."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from simulation.analysis.figures.fonts import settings_lock

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = ("svg", "pdf", "png")
PAGE_WIDTH_INCHES = 7.0  # the text width of a two-column article
NARROW_WIDTH_INCHES = 3.4  # one of its columns, and about a phone's screen

INK, MUTED, RULE = "#1f2328", "#656d76", "#e1e4e8"
# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_ON_DARK = {INK: "#e6edf3", MUTED: "#9da7b3", RULE: "#333b45", "#0072b2": "#3d9be0", "#d55e00": "#f07f2e"}

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "axes.formatter.useoffset": False,
    "figure.labelsize": 8,
    "figure.titlesize": 9,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "savefig.dpi": 300,
    "svg.fonttype": "none",  # text stays text, to search and edit
    "svg.hashsalt": "predprey",  # the same figure gives the same bytes
}
_NO_TIMESTAMP: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@contextmanager
def paper_style() -> Iterator[None]:
    """Build and save figures inside this. It sets aside whatever the user's matplotlibrc says."""
    from matplotlib import style

    with settings_lock, style.context(["default", _STYLE]):
        yield


def new_figure(height: float, width: float = PAGE_WIDTH_INCHES, *, by_hand: bool = False) -> "Figure":
    """A figure, in inches, that pyplot does not know of and so does not keep alive.

    One whose plots are placed `by_hand` is drawn in half the time.
    """
    from simulation.analysis.figures.paper_figure import PaperFigure

    return PaperFigure(figsize=(width, height), layout=None if by_hand else "constrained")


def render(draw: Callable[[], "Figure"], file_format: str, *, themed: bool = False) -> bytes:
    """Draw a figure and return its file. A `themed` SVG is transparent and follows a page into the dark."""
    file = io.BytesIO()
    with paper_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        draw().savefig(file, format=file_format, transparent=themed, metadata=_NO_TIMESTAMP[file_format])
    return _with_dark_theme(file.getvalue()) if themed else file.getvalue()


def warm_up() -> None:
    """Load the libraries and fonts now, so that the first report is as quick as the rest."""
    import scipy.stats  # noqa: F401

    def draw() -> "Figure":
        figure = new_figure(height=1)
        figure.add_subplot()
        return figure

    render(draw, "svg")


def _with_dark_theme(svg: bytes) -> bytes:
    rules = "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in _ON_DARK.items()
        for paint in ("fill", "stroke")
    )
    return svg.replace(b"</style>", f"@media (prefers-color-scheme:dark){{{rules}}}</style>".encode(), 1)
