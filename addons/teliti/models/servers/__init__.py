"""The model servers that an administrator chooses from."""

from . import teliti_server_key
