"""`python -m predprey_site.single_file BUNDLE` prints its single page. `simulation` runs this to save one."""

import os
import sys
import tempfile
from pathlib import Path

import django

from simulation.storage.errors import StorageError
from simulation.storage.reading import open_experiment


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # The page takes nothing from an installation, and must leave none behind.
        os.environ.update(
            DJANGO_SETTINGS_MODULE="predprey_site.settings",
            PREDPREY_DATA_DIR=scratch,
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        from experiments.management.stored_page import stored_page

        try:
            with open_experiment(Path(sys.argv[1])) as stored:
                sys.stdout.buffer.write(stored_page(stored).encode())
        except StorageError as refusal:
            sys.exit(str(refusal))


if __name__ == "__main__":
    main()
