"""Training text out of the files that users have."""
