"""The `predprey` command."""

import os
import sys
from contextlib import suppress
from typing import NoReturn

# These start sooner without Django's set-up, and leave no data folder behind.
NEED_NO_DATABASE = ("evolve", "merge", "verify", "prey", "calibrate")

OVERVIEW = """\
usage: predprey COMMAND [options]

Evolve cooperating predator teams, and watch them hunt.

  serve       start the web app, and print a sign-in link
  evolve      evolve a config or a preset here and now, with no server
  merge       join the shards of a study
  submit      queue an experiment in the app
  status      show an experiment's progress and results
  export      write an experiment as a bundle, a page or a folder
  import      restore a bundle or an output folder
  verify      evolve a bundle or a folder again, and compare the digests
  worker      lend this machine's cores to a server
  signin      print a new sign-in link
  prey        evolve Khepera prey
  calibrate   fit the infrared curve to a robot's samples

"predprey COMMAND --help" explains one. "predprey help --commands" adds Django's own."""


def main() -> None:
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(OVERVIEW)
    elif sys.argv[1:] == ["--version"]:
        print(_version())
    else:
        try:
            _run_command(sys.argv[1])
        except KeyboardInterrupt:
            sys.exit(130)
        except OSError as error:
            if "--traceback" in sys.argv:
                raise
            _exit_for(error)


def _exit_for(error: OSError) -> NoReturn:
    """Such as a full disk under redirected output. A closed pipe, as after `| head`, needs no words."""
    with suppress(OSError):
        sys.stdout.close()  # or Python would try to flush it again on leaving, and complain
    sys.exit(1 if isinstance(error, BrokenPipeError) else f"predprey could not go on: {error}")


def _version() -> str:
    from importlib import metadata

    from simulation.core.version import ENGINE_VERSION

    release = next((found.version for found in metadata.distributions(name="predprey")), "(not installed)")
    return f"predprey {release}, engine version {ENGINE_VERSION}"


def _run_command(name: str) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, load_command_class

    exports_a_path = name == "export" and not any(argument.isdecimal() for argument in sys.argv[2:])
    if name in NEED_NO_DATABASE or exports_a_path:
        load_command_class("experiments", name).run_from_argv(sys.argv)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "predprey_site.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"The data folder cannot be used: {error}. Name another with PREDPREY_DATA_DIR.")
    execute_from_command_line(sys.argv)
    sys.stdout.flush()
