"""What DVC's stages call, and the commands that look after the pipeline's results."""
