"""A report's tables. Figures are drawn from their rows and from nothing else."""
