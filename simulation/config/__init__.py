"""An experiment's config: the model, its errors, sweeps, presets and the reference page."""
