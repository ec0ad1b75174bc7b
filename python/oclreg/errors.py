"""What oclreg raises. Each message names the cause."""


class Error(Exception):
    """The base of oclreg's errors."""


class ArgumentError(Error, ValueError):
    """An argument has a value, a shape or a type of pixel that the call cannot take."""


class FileError(Error, OSError):
    """A file is missing, damaged or unsupported, or cannot be written."""


class DeviceError(Error):
    """The device does not exist, a kernel does not compile, or the driver failed."""


class OutOfMemoryError(Error, MemoryError):
    """The job does not fit the memory that it may use."""


class RegistrationWarning(UserWarning):
    """A registration ended with a result that cannot be trusted."""
