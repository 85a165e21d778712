"""One game: setting it up, its seats, deadlines, log and ending."""
