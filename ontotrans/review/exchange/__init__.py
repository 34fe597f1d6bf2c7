"""Send a review file's rows to outside translators, and take their work back in."""
