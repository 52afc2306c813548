"""One run: the driver, evaluation, checkpoints and history."""
