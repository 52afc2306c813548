"""Who may do what, and how much of it, on pages and sockets."""
