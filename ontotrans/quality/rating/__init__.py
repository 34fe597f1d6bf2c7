"""People rate translations, as in sections 4.5 to 4.7 of Arcan et al."""
