"""The rules of piles and of boarding. Either part has the season of moves played by `season`."""
