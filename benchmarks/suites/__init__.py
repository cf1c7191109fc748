"""One module for each subject, each with a `main`."""
