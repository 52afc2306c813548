"""What every request passes through, and this server's own address."""
