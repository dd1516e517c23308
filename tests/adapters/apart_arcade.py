"""arcade pins an older pymunk than the benchmarks', so `.ci/run` gives it an environment apart."""


def test_the_arcade_example(check_gl_example):
    check_gl_example("arcade_window.py")
