"""The one stored form of an experiment: an output folder, or the same files zipped as a bundle."""
