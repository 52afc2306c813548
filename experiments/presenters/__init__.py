"""Stored runs in the forms that pages take: payloads, curves, reports and the single file."""
