"""From batches of shapes to pixels, triangles or single figures. They know no world."""
