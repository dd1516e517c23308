"""Bodies that grow or shrink.

`schedule` finds each body's factor for a step, `substeps` applies it to the working memory a little
at a time, and `commit` writes it into the tables once the step has been kept.
"""
