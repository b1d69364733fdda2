"""Any loss with any penalty, by Newton's method: each step is weighted least squares."""
