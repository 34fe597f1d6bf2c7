"""Time and memory, beside peers and the last release."""
