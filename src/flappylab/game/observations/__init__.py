"""What a player sees. Each observer fills one row of `out` for each game."""
