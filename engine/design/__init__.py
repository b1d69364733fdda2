"""The rows and terms of a model, and the one pass that summarises them."""
