import matplotlib.font_manager
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Importing font_manager builds the font cache here. Were a notebook first to do that,
# matplotlib's notice about it would be an output that nbval does not expect.
matplotlib.use("Agg")
