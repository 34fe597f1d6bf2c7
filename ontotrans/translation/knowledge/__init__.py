"""What a run knows: the approved labels, and what the labels of a file say about each other."""
