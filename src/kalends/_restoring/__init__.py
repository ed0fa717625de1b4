"""`Restorer`: readings for the gaps in a text. docs/restorer.md explains the method."""
