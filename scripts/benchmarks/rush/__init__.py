"""Many requests at once on a real multi-worker `teliti up`, with faults. The tests use it too, at a small size."""
