"""The quality of mined lexicons, and the speed of indexing a wiki."""
