"""Brings sheets, folders and ZIPs into the catalogue. `jobs` is the way in, for the command and the admin alike."""
