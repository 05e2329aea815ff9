"""Times every screen and command on catalogues of up to a million products."""
