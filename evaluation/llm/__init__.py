"""What a language model adds, and what asking it costs."""
