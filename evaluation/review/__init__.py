"""The work of reviewing a whole file on the page that learns."""
