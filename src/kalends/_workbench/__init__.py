"""The workbench: the report's page, with a server on the user's own computer that answers it."""
