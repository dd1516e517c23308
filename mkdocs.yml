site_name: pliant
site_description: 2D soft bodies and procedural motion for Python
site_dir: build/manual
use_directory_urls: false  # so that it can be read from the disk
strict: true

theme:
  name: material
  font: false
  palette: {primary: blue grey}
  features: [content.code.copy, navigation.footer, navigation.sections, toc.follow]

validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn

extra_css: [reference/compact.css]
hooks: [tools/mkdocs_hooks.py]
watch: [README.md, src]

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [tools.griffe_extension]
            separate_signature: true
            line_length: 80
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_source: false

nav:
  - Home: index.md
  - installing.md
  - tutorial.md
  - gallery.md
  - playground.md
  - games.md
  - How to:
      - game-loop.md
      - tuning.md
      - art.md
      - characters.md
      - exporting.md
      - web-pages.md
      - adapters.md
      - pymunk.md
      - shipping.md
      - pyodide.md
  - Topics:
      - engine.md
      - contacts.md
      - rigid-bodies.md
      - liquids.md
      - creatures.md
      - walkers.md
      - drawing.md
      - timeline.md
      - State: state.md
  - Reference:
      - reference/world.md
      - reference/parts.md
      - reference/bodies.md
      - reference/creatures.md
      - reference/files-and-drawing.md
      - scenes.md
      - reference/scene-keys.md
      - command-line.md
      - reference/commands.md
  - Inside:
      - performance.md
      - how-it-works.md
      - architecture.md
      - development.md
