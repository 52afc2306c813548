"""Templates, styles and scripts. A Django app, so that they are found wherever the package is installed."""
