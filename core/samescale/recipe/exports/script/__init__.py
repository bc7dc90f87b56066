"""The parts of an exported script that read a file. Their source is copied into it.

They may take only constants from the rest of Samescale, and no two may define the same name.
"""
