"""For maintainers. Run each from the top folder, like: python -m tests.scripts.benchmark"""
