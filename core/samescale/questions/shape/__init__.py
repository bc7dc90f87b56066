"""Which rows and columns should be compared?"""
