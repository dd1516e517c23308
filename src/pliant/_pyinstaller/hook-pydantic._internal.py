"""It uses Rich only to debug itself, and through Rich PyInstaller would reach IPython."""

excludedimports = ["rich"]
