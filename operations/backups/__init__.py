"""A backup is a ZIP of the database, always as an SQLite file, and of the stored files that cannot be made again."""
