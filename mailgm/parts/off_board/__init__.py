"""Help from beyond the board: centres, and reinforcements."""
