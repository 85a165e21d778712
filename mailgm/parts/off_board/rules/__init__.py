"""The rules of off-board centres and reinforcements."""
