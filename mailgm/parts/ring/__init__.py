"""The Ring: an artefact that is hidden on the board, found, carried in secret, and worn for all to see."""
