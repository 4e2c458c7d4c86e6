"""One blueprint for each section of the site."""
