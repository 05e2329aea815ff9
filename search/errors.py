class SearchError(ValueError):
    """What was asked cannot be done. The message says why, in words for staff."""
