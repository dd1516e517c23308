"""The object API over the store. It checks every input, so that kernels need not."""
