"""Squared error with a ridge penalty, solved exactly at every λ at once."""
