"""It uses SciPy only if that is there, and through SciPy PyInstaller would reach Numba."""

excludedimports = ["scipy"]
