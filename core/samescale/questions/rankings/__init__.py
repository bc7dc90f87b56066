"""Who ranks highest, and how much of that is the ruler?"""
