"""Programs that keep the repository up to date."""
