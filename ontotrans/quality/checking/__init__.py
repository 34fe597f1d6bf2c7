"""Find faults in the translations that a file already has, without a model."""
