"""The resolver for units that stack. A number in a comment is that of a printed rule of Militarism I."""
