"""The tabs under the plot. Each works only while it is showing."""
