"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from simulation.analysis.figures.rendering import FIGURE_FORMATS

MAX_THREADS = 1024


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from {lowest} to {highest}, not {text!r}")
        return int(text)

    return parse


def add_config_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a TOML file, or the name of a preset")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting; may be repeated"
    )


def add_threads_argument(parser: ArgumentParser, fewest: int = 1) -> None:
    parser.add_argument(
        "--threads", type=whole_number(fewest, MAX_THREADS), metavar="N", help="cores to use (default: all)"
    )


def add_figures_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--figures",
        nargs="*",
        choices=FIGURE_FORMATS,
        default=FIGURE_FORMATS,
        help="the formats of the figures in DIR (default: all; give none to skip drawing)",
    )
