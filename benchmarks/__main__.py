"""`python -m benchmarks [NAME ...]`: one table of every benchmark, or of the named modules."""

import importlib
import itertools
import pkgutil
import sys
from pathlib import Path

from benchmarks.figures import print_table

FIRST = ["khepera", "hexapod", "interfaces"]


def main() -> None:
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    names = sys.argv[1:] or FIRST + [name for name in found if name not in (*FIRST, "__main__")]
    if unknown := set(names) - set(found):
        sys.exit(f"There is no benchmark named {min(unknown)}. The modules are {', '.join(found)}.")
    modules = [importlib.import_module(f"benchmarks.{name}") for name in names]
    print_table(
        itertools.chain.from_iterable(module.figures() for module in modules if hasattr(module, "figures"))
    )


if __name__ == "__main__":
    main()
