"""The analysis as Matplotlib figures. Only `canvas` imports Matplotlib, and only drawing imports `canvas`."""
