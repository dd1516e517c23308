"""A world as a web page: its memory, the kernels as WebAssembly, and a shell that hosts them."""
