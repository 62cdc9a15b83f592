"""The teaching kit round the library. It is all internal: see README.md beside this file."""
