"""The tools' own output formats. Each module has `recognises(document)` and `read(document, reading)`."""
