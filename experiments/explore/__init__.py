"""What the explore and play pages simulate on request."""
