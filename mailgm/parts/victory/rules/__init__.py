"""The rules of each way to win."""
