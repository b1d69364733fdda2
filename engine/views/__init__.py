"""The numbers behind each picture, ready to draw."""
