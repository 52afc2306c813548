"""What a team does in recorded episodes: roles, strategies, subgroups and heat maps."""
