"""How a Python object stands for rows of the store."""
