"""Squared error with a lasso or elastic net penalty, solved exactly on the summary."""
