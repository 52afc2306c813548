"""What every other layer is made of: arrays, streams, episodes, measures, limits and settings."""
