"""The tasks behind ./dev."""
