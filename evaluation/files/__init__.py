"""Whether real ontologies come back whole."""
