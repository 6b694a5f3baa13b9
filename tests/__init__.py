"""The tests. As a package, this folder comes before any `tests` that a library installs."""
