"""The model servers that an administrator chooses from."""
