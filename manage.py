#!/usr/bin/env python
"""`python manage.py X` is the same command as `predprey X`."""

from predprey_site.cli import main

if __name__ == "__main__":
    main()
