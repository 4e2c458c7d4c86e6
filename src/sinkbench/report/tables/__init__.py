"""The analysis as titled tables of text, which the terminal, Markdown and HTML each lay out in their own way."""
