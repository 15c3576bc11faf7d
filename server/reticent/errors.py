"""The one kind of error that is meant for the user's eyes."""


class ReticentError(Exception):
    """A sentence that names the cause and says what to do. It never quotes code or a key."""
