"""How do I work it out by hand?"""
