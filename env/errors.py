"""The errors that mean bad input. The command line turns each into one message and exit status 2."""


class InputError(ValueError):
    """Something a user supplied is wrong, and the message says what."""


class IllegalMoveError(InputError):
    """A move that the rules do not allow now. The deal is unchanged."""
