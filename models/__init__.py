"""The recipes and cards of what ships in the packs."""
