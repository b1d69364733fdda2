"""Everything Ridgelab computes. Nothing here knows Qt."""
