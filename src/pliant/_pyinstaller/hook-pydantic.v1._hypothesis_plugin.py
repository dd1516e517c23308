"""Only Hypothesis loads this, and through Hypothesis PyInstaller would reach much else."""

excludedimports = ["hypothesis"]
