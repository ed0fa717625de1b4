"""Why a model file did not open."""


class ModelFileError(ValueError):
    """A file could not be loaded as a model."""


class ForeignFileError(ModelFileError):
    """The file is not a Kalends model."""


class TruncatedFileError(ModelFileError):
    """The file ends before its contents do."""


class CorruptedFileError(ModelFileError):
    """The file was changed after it was saved."""


class NewerFileError(ModelFileError):
    """The file was saved by a later release."""
