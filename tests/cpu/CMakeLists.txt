# The CPU back end's own tests.
